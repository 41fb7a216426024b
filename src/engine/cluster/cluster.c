#include "engine/cluster/cluster.h"

#include <string.h>

#include "base/machine.h"
#include "engine/cluster/member.h"

/* Ranks cannot be stopped in the middle of an order, and wait for each other at its end. */
static const double SECONDS_PER_ORDER = 0.2;

typedef struct cluster {
    vv_engine engine;
    vv_split split;
    uint64_t stride; /* generations in an order; a power of two, as a round is */
} cluster;

static void give(vv_member *leader, unsigned rank, const vv_order *order) {
    vv_member_send(leader, rank, order, sizeof *order);
    vv_member_send(leader, rank, leader->parcel, order->size);
}

/* Rank 0 does its work only now, so give the others theirs first. */
static vv_answer hear(vv_member *leader, unsigned rank, const vv_order *order) {
    if (rank == 0)
        return vv_member_obey(leader, order);
    vv_answer answer;
    vv_member_receive(leader, rank, &answer, sizeof answer);
    vv_member_receive(leader, rank, leader->parcel, answer.size);
    return answer;
}

static vivace_status blame(vv_member *leader, unsigned rank, vv_answer answer) {
    if (answer.status == VIVACE_OK || answer.status == VIVACE_CANCELLED)
        return answer.status;
    return VV_FAIL(leader->context, answer.status, "rank %u: %s", rank, leader->parcel);
}

static vivace_status ask(vv_member *leader, unsigned rank, vv_order order, vv_answer *answer) {
    if (rank != 0)
        give(leader, rank, &order);
    *answer = hear(leader, rank, &order);
    return blame(leader, rank, *answer);
}

/* Asks the first `ranks` at once. `total` is NULL, or gets their answers put together. */
static vivace_status ask_all(vv_member *leader, unsigned ranks, vv_order order, vv_answer *total) {
    for (unsigned rank = 1; rank < ranks; rank++)
        give(leader, rank, &order);
    vivace_status status = VIVACE_OK;
    vv_answer sum = {.bounds = VV_NOWHERE};
    for (unsigned rank = 0; rank < ranks; rank++) {
        vv_answer answer = hear(leader, rank, &order);
        if (status == VIVACE_OK)
            status = blame(leader, rank, answer);
        sum.count += answer.count;
        sum.bounds = vv_rect_join(sum.bounds, answer.bounds);
    }
    if (total)
        *total = sum;
    return status;
}

static vivace_status ask_stripes(vv_engine *engine, vv_order order, vv_answer *total) {
    return ask_all(engine->context->member, ((cluster *)engine)->split.stripes, order, total);
}

static void tell_everyone(vv_context *context, vv_order_kind kind) {
    (void)ask_all(context->member, context->member->link.ranks, (vv_order){.kind = kind}, NULL);
}

void vv_cluster_forget(vv_context *context) {
    tell_everyone(context, VV_ORDER_FORGET);
}

void vv_cluster_dismiss(vv_context *context) {
    tell_everyone(context, VV_ORDER_LEAVE);
}

bool vv_cluster_has_dealt(const vv_context *context) {
    return context->member->kept_grid.topology != VV_OPEN;
}

/* It gives its own reasons, as no other engine can step in. */
static bool runs(const vv_rule *rule) {
    (void)rule;
    return true;
}

static vivace_status accepts(vv_context *context, const vv_rule *rule) {
    if (rule->grid.topology == VV_OPEN || !vv_grid_is_plain(rule->grid))
        return VV_FAIL(context, VIVACE_UNSUPPORTED,
                       "a cluster needs a finite torus without a shift or a finite plane, such as "
                       "B3/S23:T4096,4096 or B3/S23:P4096,4096, not %.200s",
                       rule->text);
    if (!vv_engine_runs(&vv_dense_engine, rule))
        return VV_FAIL(context, VIVACE_UNSUPPORTED,
                       "a cluster runs only rules that see a cell's nearest neighbours, not %.200s",
                       rule->text);
    return VIVACE_OK;
}

vivace_status vv_cluster_deal(const vv_rule *rule, const vv_blocks *blocks) {
    vv_context *context = blocks->directory.context;
    vv_member *leader = context->member;
    VV_TRY(accepts(context, rule));
    if (vv_cluster_has_dealt(context) && (leader->kept_grid.width != rule->grid.width ||
                                          leader->kept_grid.height != rule->grid.height))
        return VV_FAIL(context, VIVACE_UNSUPPORTED,
                       "a cluster needs the grid's size before the cells; give the rule with -r");
    leader->kept_grid = rule->grid;
    vv_split split = vv_split_grid(rule->grid, leader->link.ranks);
    vv_rect bounds = vv_blocks_bounds(blocks);
    for (unsigned rank = 0; rank < split.stripes; rank++) {
        vv_rect rows = vv_rect_meet(vv_split_rows(split, rank), bounds);
        if (vv_rect_is_empty(rows))
            continue;
        vv_search search = vv_blocks_search(blocks, rows);
        vv_order order = {.kind = VV_ORDER_KEEP_CELLS, .planes = blocks->planes};
        for (vv_answer answer; (order.size = vv_parcel_pack(leader, blocks, &search, rows));)
            VV_TRY(ask(leader, rank, order, &answer));
    }
    return VIVACE_OK;
}

static vivace_status start_stripes(vv_engine *engine, const vv_blocks *blocks) {
    vv_member *leader = engine->context->member;
    const vv_rule_tree *tree = engine->rule.tree;
    VV_TRY(vv_cluster_deal(&engine->rule, blocks));
    vv_order order = {.kind = VV_ORDER_KEEP_TREE};
    size_t size = tree ? tree->size * sizeof *tree->entries : 0;
    for (size_t done = 0; done < size; done += order.size) {
        order.size = VV_MIN(size - done, VV_PARCEL);
        memcpy(leader->parcel, (const char *)tree->entries + done, order.size);
        VV_TRY(ask_stripes(engine, order, NULL));
    }
    vv_sent_rule sent = {engine->rule, tree ? *tree : (vv_rule_tree){0}};
    memcpy(leader->parcel, &sent, sizeof sent);
    return ask_stripes(engine, (vv_order){.kind = VV_ORDER_START, .size = sizeof sent}, NULL);
}

static vivace_status load(vv_engine *engine, const vv_cells *cells) {
    cluster *self = (cluster *)engine;
    vv_member *leader = engine->context->member;
    self->split = vv_split_grid(engine->rule.grid, leader->link.ranks);
    vivace_status status = start_stripes(engine, &cells->blocks);
    vv_cluster_forget(engine->context);
    VV_TRY(status);
    const vv_field *field = &leader->stripe.field;
    double seconds = (double)(field->sweep.rows * field->sweep.columns) * field->vector_seconds;
    self->stride = leader->stripe.depth;
    while (self->stride > 1 && (double)self->stride * seconds > SECONDS_PER_ORDER)
        self->stride /= 2;
    return VIVACE_OK;
}

static void release(vv_engine *engine) {
    tell_everyone(engine->context, VV_ORDER_END);
}

static vivace_status advance(vv_engine *engine, vv_run *run) {
    cluster *self = (cluster *)engine;
    while (vv_run_continues(run)) {
        vv_order order = {.kind = VV_ORDER_ADVANCE,
                          .generations = VV_MIN(self->stride, vv_run_limit(run)),
                          .odd = run->odd};
        double start = vv_now();
        VV_TRY(ask_stripes(engine, order, NULL));
        double seconds = vv_now() - start;
        vv_run_count(run, order.generations, seconds);
        if (order.generations == self->stride && seconds < SECONDS_PER_ORDER / 2)
            self->stride *= 2;
        else if (self->stride > 1 && seconds > 4 * SECONDS_PER_ORDER)
            self->stride /= 2;
    }
    return VIVACE_OK;
}

/* In pieces that each fit a parcel. */
static vivace_status read_from(vv_member *leader, unsigned rank, vv_rect rect, vv_blocks *blocks) {
    vv_wide capacity = (vv_wide)vv_parcel_capacity(blocks);
    vv_wide across = VV_MIN(capacity, (rect.right - rect.left) / VV_ZONE + 2);
    vv_wide width = across * VV_ZONE;
    vv_wide height = capacity / across * VV_ZONE;
    for (vv_wide y = rect.top & -VV_ZONE; y < rect.bottom; y += height)
        for (vv_wide x = rect.left & -VV_ZONE; x < rect.right; x += width) {
            vv_rect piece = vv_rect_meet(rect, vv_rect_at(x, y, width, height));
            vv_answer answer;
            VV_TRY(ask(leader, rank, (vv_order){.kind = VV_ORDER_READ, .rect = piece}, &answer));
            VV_TRY(vv_parcel_unpack(leader, answer.size, blocks->planes, blocks));
        }
    return VIVACE_OK;
}

static vivace_status read_cells(vv_engine *engine, vv_rect rect, vv_blocks *blocks) {
    vv_split split = ((cluster *)engine)->split;
    for (unsigned rank = 0; rank < split.stripes; rank++) {
        vv_rect rows = vv_rect_meet(rect, vv_split_rows(split, rank));
        if (!vv_rect_is_empty(rows))
            VV_TRY(read_from(engine->context->member, rank, rows, blocks));
    }
    return VIVACE_OK;
}

static vivace_status write_cells(vv_engine *engine, vv_rect rect, const vv_blocks *blocks) {
    (void)rect;
    (void)blocks;
    return VV_FAIL(engine->context, VIVACE_UNSUPPORTED, "stripes are not edited in place");
}

vivace_status vv_cluster_make_soup(vv_engine *engine, vv_rect rect, double density, uint64_t seed) {
    vv_order order = {.kind = VV_ORDER_SOUP, .rect = rect, .density = density, .seed = seed};
    return ask_stripes(engine, order, NULL);
}

static vivace_status count_cells(vv_engine *engine, size_t parcel_size, vivace_int *count) {
    vv_answer total;
    VV_TRY(ask_stripes(engine, (vv_order){.kind = VV_ORDER_COUNT, .size = parcel_size}, &total));
    vv_int_set_wide(count, total.count);
    return VIVACE_OK;
}

vivace_status vv_cluster_count_states(vv_engine *engine, const vv_states *states,
                                      vivace_int *count) {
    memcpy(engine->context->member->parcel, states, sizeof *states);
    return count_cells(engine, sizeof *states, count);
}

static vivace_status population(vv_engine *engine, vivace_int *count) {
    return count_cells(engine, 0, count);
}

static vivace_status bounds(vv_engine *engine, vivace_box *box) {
    vv_answer total;
    VV_TRY(ask_stripes(engine, (vv_order){.kind = VV_ORDER_BOUNDS}, &total));
    vv_rect_to_box(total.bounds, box);
    return VIVACE_OK;
}

const vv_engine_type vv_cluster_engine = {
    .name = "cluster",
    .size = sizeof(cluster),
    .runs = runs,
    .accepts = accepts,
    .load = load,
    .release = release,
    .advance = advance,
    .read = read_cells,
    .write = write_cells,
    .population = population,
    .bounds = bounds,
};
