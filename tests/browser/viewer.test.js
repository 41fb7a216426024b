// The page, used as a person would. Cells are checked on the canvas and in saved files.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { EXAMPLES } from "../../viewer/page/examples.js";
import { forward, launchBrowser, PROGRAM, startViewer } from "./harness.js";

const GLIDER = ["1,0", "2,1", "0,2", "1,2", "2,2"];
const browser = await launchBrowser();
after(() => browser.close());

const moved = (cells, dx, dy) =>
  cells.map((cell) =>
    cell
      .split(",")
      .map((at, axis) => Number(at) + (axis ? dy : dx))
      .join(),
  );

/** The place on the page of a cell's middle. */
const pointOf = (page, x, y) =>
  page.evaluate(
    async ([x, y]) => {
      const { camera, screenX, screenY } = await import("./camera.js");
      const half = 2 ** camera.zoom / 2;
      const { top } = document.getElementById("world").getBoundingClientRect();
      return [
        (screenX(BigInt(x)) + half) / devicePixelRatio,
        top + (screenY(BigInt(y)) + half) / devicePixelRatio,
      ];
    },
    [x, y],
  );

/** The cells that are bright on the canvas, counted from `origin`. */
const shownCells = (page, origin) =>
  page.evaluate(async (origin) => {
    const { camera, cellAt, screenX, screenY } = await import("./camera.js");
    const { data } = document
      .getElementById("world")
      .getContext("2d")
      .getImageData(0, 0, camera.width, camera.height);
    const [first, last] = [cellAt(0, 0), cellAt(camera.width, camera.height)];
    const middle = (at) => Math.floor(at + 2 ** camera.zoom / 2);
    const cells = [];
    for (let y = first.y + 1n; y < last.y; y++)
      for (let x = first.x + 1n; x < last.x; x++)
        if (data[4 * (middle(screenY(y)) * camera.width + middle(screenX(x)))] > 180)
          cells.push(`${x - origin},${y - origin}`);
    return cells;
  }, origin);

async function eventually(check) {
  for (let tries = 0; ; tries++) {
    try {
      return await check();
    } catch (error) {
      if (tries === 200) throw error;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}

const expectCells = (page, cells, origin = 0n) =>
  eventually(async () =>
    assert.deepEqual((await shownCells(page, origin)).sort(), [...cells].sort()),
  );

async function drag(page, from, to, button = "left") {
  await page.mouse.move(...(await pointOf(page, ...from)));
  const end = await pointOf(page, ...to);
  await page.mouse.down({ button });
  await page.mouse.move(...end, { steps: 5 });
  await page.mouse.up({ button });
}

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await press(page, "Control+v");
}

function scenario(name, words, steps, options) {
  test(name, async () => {
    const viewer = await startViewer(browser, words, options);
    try {
      if (!words.length) await viewer.page.getByText("Start drawing").click();
      await steps(viewer.page, viewer.folder);
      assert.deepEqual(viewer.faults, []);
    } finally {
      await viewer.stop();
    }
  });
}

async function openText(page, name, text) {
  await page.setInputFiles("#chooser", { name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

scenario(
  "draw, step, step back, paste, pan, save and reopen",
  [],
  async (page, folder) => {
    await page.mouse.click(...(await pointOf(page, 1, 0)));
    await page.mouse.click(...(await pointOf(page, 2, 1)));
    await drag(page, [0, 2], [2, 2]);
    await expectCells(page, GLIDER);
    await press(page, "n", "n", "n", "n", "n");
    await page.getByLabel("One generation back").click();
    await expectCells(page, moved(GLIDER, 1, 1));

    await page.mouse.move(...(await pointOf(page, -10, -5)));
    await paste(page, "x = 3, y = 1\n3o!");
    const cells = [...moved(GLIDER, 1, 1), "-11,-5", "-10,-5", "-9,-5"];
    await expectCells(page, cells);
    await press(page, "Escape");

    const [before] = await pointOf(page, 0, 0);
    await drag(page, [-20, 0], [20, 3], "right");
    assert.equal(Math.round((await pointOf(page, 0, 0))[0] - before), 40 * 16);
    await expectCells(page, cells.slice(5));
    await drag(page, [-10, 0], [-45, -2], "middle");
    await expectCells(page, cells);

    await page.getByRole("button", { name: "Save" }).click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByText("The usual choice").click(),
    ]);
    const path = join(folder, download.suggestedFilename());
    await download.saveAs(path);
    const saved = JSON.parse(execFileSync(PROGRAM, ["run", path, "-n", "0", "--json"]));
    assert.deepEqual(
      [saved.generation, saved.population, saved.bbox],
      [4, 8, { x: -11, y: -5, width: 15, height: 9 }],
    );
    await press(page, "Control+a");
    await page.getByLabel("Clear", { exact: true }).click();
    await expectCells(page, []);
    await page.setInputFiles("#chooser", path);
    await expectCells(page, cells);
  },
  { deviceScaleFactor: 2 },
);

scenario("a selection turns and moves over cells without harming them", [], async (page) => {
  await openText(page, "two.rle", "3o$o4$6bo!");
  await expectCells(page, ["0,0", "1,0", "2,0", "0,1", "6,5"]);
  await press(page, "s");
  await drag(page, [0, 0], [2, 2]);
  await press(page, ">");
  const turned = ["2,0", "2,1", "2,2", "1,0"];
  await expectCells(page, [...turned, "6,5"]);
  await page.waitForTimeout(100);
  await drag(page, [1, 1], [5, 5]);
  await expectCells(page, moved(turned, 4, 4));
  await press(page, "Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight", "y");
  await expectCells(page, ["9,4", "9,5", "9,6", "8,6", "6,5"]);
  await page.waitForTimeout(100);
  await press(page, "Control+c");
  await page.getByText("Copied the selection").waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /\nbo\$bo\$2o!/);
  await press(page, ...Array(6).fill("Control+z"), "Control+y");
  await expectCells(page, [...turned, "6,5"]);
});

scenario("errors and reloads lose no edits, and a file's text stays text", [], async (page) => {
  const markup = "<img src=x class=injected>";
  await openText(page, `${markup}.rle`, `#C ${markup}\nbo$2bo$3o!`);
  await page.locator("#name", { hasText: markup }).waitFor();
  await expectCells(page, GLIDER);
  await press(page, "Enter"); // draws at the cursor, which starts in the middle
  const cells = [...GLIDER, "1,1"];
  await expectCells(page, cells);
  await openText(page, "bad.rle", `x = 1, y = 1, rule = ${markup}\no!`);
  await page.locator("#toast", { hasText: "bad.rle:1" }).waitFor();
  await press(page, "u", "Control+a");
  await page.keyboard.type("B9\n");
  await page.locator("#toast", { hasText: "9 neighbours" }).waitFor();
  assert.equal(await page.locator("#rule").inputValue(), "B9");
  await page.reload();
  await expectCells(page, cells);
  await press(page, "c");
  assert.equal((await page.locator("#notes-text").innerText()).trim(), markup);
  assert.equal(await page.locator(".injected").count(), 0);
  await press(page, "Escape", "Control+z");
  await expectCells(page, GLIDER);
});

scenario("a stroke waits for a server that is out of reach", [], async (page) => {
  await page.context().setOffline(true);
  await drag(page, [0, 0], [2, 0]);
  await page.locator("#offline").waitFor();
  await page.context().setOffline(false);
  await page.locator("#population", { hasText: "3" }).waitFor();
});

scenario("the camera follows a ship to any distance", [], async (page) => {
  await paste(page, "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!");
  await expectCells(page, GLIDER);
  await press(page, "l", "g");
  await page.keyboard.type("2^100\n");
  await expectCells(page, GLIDER, 2n ** 98n);
  await press(page, "r", "i");
  await page.locator("#findings", { hasText: "c/4 diagonal" }).waitFor();
});

scenario("through a forwarded port, a dropped file opens and plays", [], async (page, folder) => {
  await page.goto(await forward(page.url()));
  await page.locator("#welcome").waitFor();
  const path = join(folder, "gun.rle");
  writeFileSync(path, EXAMPLES[0].cells);
  const screen = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await screen.send("Input.dispatchDragEvent", { type, x: 600, y: 400, data });
  await page.locator("#population", { hasText: "36" }).waitFor();
  assert.equal(await page.locator("#name").innerText(), "gun.rle");
  assert.ok(await page.locator("#drop").isHidden());

  await page.locator("#scale", { hasText: "16:1" }).waitFor();
  await press(page, "l");
  await page.locator("#speed").fill("23");
  await page.getByText("Ever faster").waitFor();
  await page.getByLabel("Play or pause").click();
  await page.locator("#scale", { hasText: /^[1-8]:/ }).waitFor(); // following backs away
});

scenario(
  "two fingers zoom and draw nothing",
  [],
  async (page) => {
    const screen = await page.context().newCDPSession(page);
    const touch = (type, ...xs) =>
      screen.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: xs.map((x, id) => ({ x, y: 400, id })),
      });
    await touch("touchStart", 500);
    await touch("touchStart", 500, 600);
    await touch("touchMove", 450, 650);
    await touch("touchEnd");
    await page.locator("#scale", { hasText: "32:1" }).waitFor();
    await page.mouse.move(600, 400);
    await page.mouse.wheel(0, 120);
    await page.locator("#scale", { hasText: "23:1" }).waitFor();
    assert.equal(await page.locator("#population").innerText(), "0");
  },
  { hasTouch: true },
);

scenario("every example plays and stays alive", [], async (page) => {
  for (let index = 0; index < 8; index++) {
    await press(page, "p");
    const card = page.locator("#examples button").nth(index);
    const name = await card.locator("strong").innerText();
    await card.click();
    await page.locator("#name", { hasText: name }).waitFor();
    await eventually(async () =>
      assert.notEqual(await page.locator("#generation").inputValue(), "0"),
    );
    await press(page, "g");
    await page.keyboard.type("1000\n");
    await eventually(async () =>
      assert.equal(await page.locator("#generation").inputValue(), "1,000"),
    );
    assert.ok(Number(await page.locator("#population").getAttribute("title")) > 20, name);
  }
});
