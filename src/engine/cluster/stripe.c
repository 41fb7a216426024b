#include "engine/cluster/stripe.h"

#include <string.h>

#include "base/bits.h"
#include "base/memory.h"

/* Deep halos need fewer messages, and spend more on seams: 6 * depth rows in each generation. */
enum { DEEPEST = 32, USUAL_LEAST_DEPTH = 8, ROWS_PER_DEPTH = 128 };

vv_split vv_split_grid(vv_grid grid, unsigned ranks) {
    int64_t most = VV_MAX(grid.height / 2, 1); /* a stripe needs two edges */
    return (vv_split){vv_grid_rect(grid), (unsigned)VV_MIN(most, (int64_t)ranks)};
}

vv_rect vv_split_rows(vv_split split, unsigned rank) {
    if (rank >= split.stripes)
        return VV_NOWHERE;
    vv_rect rows = split.grid;
    vv_wide height = rows.bottom - rows.top;
    rows.bottom = rows.top + height * (rank + 1) / split.stripes;
    rows.top += height * rank / split.stripes;
    return rows;
}

/* From the grid alone, so that ranks on different CPUs agree. */
static size_t choose_depth(vv_split split) {
    size_t rows = (size_t)(split.grid.bottom - split.grid.top) / split.stripes;
    size_t depth = DEEPEST;
    while (depth * 2 > rows || (depth > USUAL_LEAST_DEPTH && depth * ROWS_PER_DEPTH > rows))
        depth /= 2;
    return depth;
}

static vv_rect rows_between(vv_rect rect, vv_wide one, vv_wide other) {
    return (vv_rect){rect.left, VV_MIN(one, other), rect.right, VV_MAX(one, other)};
}

static vivace_status init_seam(vv_stripe *stripe, const vv_rule *rule, bool below) {
    vv_context *context = stripe->field.context;
    vv_seam *seam = &stripe->seams[below];
    vv_rect rows = stripe->field.frame;
    vv_wide cut = below ? rows.bottom : rows.top;
    vv_wide inwards = below ? -(vv_wide)stripe->depth : (vv_wide)stripe->depth;
    seam->halo = rows_between(rows, cut, cut - inwards);
    seam->edge = rows_between(rows, cut, cut + inwards);
    seam->own = rows_between(rows, cut, cut + 2 * inwards);
    seam->cells = vv_blocks_empty(context, rule->states);
    VV_TRY(vv_field_init(&seam->field, context, rule, vv_rect_join(seam->halo, seam->own)));
    size_t zones = (size_t)(rule->grid.width / VV_ZONE + 2) * (3 * stripe->depth / VV_ZONE + 2);
    VV_TRY(vv_directory_reserve(&seam->cells.directory, zones));
    seam->sent = vv_allocate(context, 1, stripe->halo_bytes);
    seam->received = vv_allocate(context, 1, stripe->halo_bytes);
    return seam->sent && seam->received ? VIVACE_OK : VIVACE_NO_MEMORY;
}

vivace_status vv_stripe_init(vv_stripe *stripe, vv_context *context, const vivace_link *link,
                             const vv_rule *rule) {
    vv_split split = vv_split_grid(rule->grid, link->ranks);
    stripe->link = link;
    stripe->depth = split.stripes > 1 ? choose_depth(split) : DEEPEST;
    stripe->halo_bytes = vv_divide_up((uint64_t)rule->grid.width, VV_ZONE) * stripe->depth *
                         vv_planes_for(rule->states) * sizeof(uint64_t);
    VV_TRY(vv_field_init(&stripe->field, context, rule, vv_split_rows(split, link->rank)));
    bool wraps = rule->grid.topology == VV_TORUS && split.stripes > 1;
    stripe->seams[0].neighbour = (link->rank + split.stripes - 1) % split.stripes;
    stripe->seams[1].neighbour = (link->rank + 1) % split.stripes;
    if (wraps || link->rank > 0)
        VV_TRY(init_seam(stripe, rule, false));
    return wraps || link->rank + 1 < split.stripes ? init_seam(stripe, rule, true) : VIVACE_OK;
}

void vv_stripe_release(vv_stripe *stripe) {
    for (vv_seam *seam = stripe->seams; seam < stripe->seams + 2; seam++) {
        vv_release(stripe->field.context, seam->sent);
        vv_release(stripe->field.context, seam->received);
        vv_blocks_release(&seam->cells);
        vv_field_release(&seam->field);
    }
    vv_field_release(&stripe->field);
    memset(stripe, 0, sizeof *stripe);
}

/* Keeps the blocks, so that nothing here can run out of memory. */
static void read_rows(vv_field *field, vv_rect rect, vv_blocks *cells) {
    memset(cells->directory.items, 0, cells->directory.end * cells->directory.item_size);
    (void)vv_field_read(field, rect, cells);
}

static void send_edge(vv_stripe *stripe, vv_seam *seam) {
    read_rows(&stripe->field, seam->own, &seam->cells);
    uint64_t *patch = seam->sent;
    for (unsigned plane = 0; plane < seam->cells.planes; plane++)
        for (vv_wide x = seam->edge.left; x < seam->edge.right;
             x += VV_ZONE, patch += stripe->depth)
            vv_blocks_get_plane(&seam->cells, plane, x, seam->edge.top, patch, (int)stripe->depth);
    stripe->link->send(stripe->link->user, seam->neighbour, seam->sent, stripe->halo_bytes);
}

/* Many links move data only while they are being asked. */
static void advance_field(vv_stripe *stripe, vv_field *field, size_t generations, bool odd) {
    for (size_t count; generations > 0; generations -= count, odd ^= count & 1) {
        count = VV_MIN(generations, field->sweep.depth);
        if (field == &stripe->field)
            stripe->link->poll(stripe->link->user);
        vv_field_pass(field, count, odd);
    }
}

static void mend_edge(vv_stripe *stripe, vv_seam *seam, size_t generations, bool odd) {
    const uint64_t *patch = seam->received;
    for (unsigned plane = 0; plane < seam->cells.planes; plane++)
        for (vv_wide x = seam->halo.left; x < seam->halo.right;
             x += VV_ZONE, patch += stripe->depth)
            (void)vv_blocks_add_plane(&seam->cells, plane, x, seam->halo.top, patch,
                                      (int)stripe->depth);
    vv_field_write(&seam->field, seam->field.frame, &seam->cells);
    advance_field(stripe, &seam->field, generations, odd);
    read_rows(&seam->field, seam->edge, &seam->cells);
    vv_field_write(&stripe->field, seam->edge, &seam->cells);
}

static void run_round(vv_stripe *stripe, size_t generations, bool odd) {
    const vivace_link *link = stripe->link;
    /* Two stripes of a torus meet twice, and what one sends upwards reaches the other from below.
     */
    for (int side = 0; side < 2; side++) {
        vv_seam *opposite = &stripe->seams[!side];
        if (opposite->received)
            link->receive(link->user, opposite->neighbour, opposite->received, stripe->halo_bytes);
        if (stripe->seams[side].sent)
            send_edge(stripe, &stripe->seams[side]);
    }
    advance_field(stripe, &stripe->field, generations, odd);
    link->wait(link->user);
    for (int side = 0; side < 2; side++)
        if (stripe->seams[side].sent)
            mend_edge(stripe, &stripe->seams[side], generations, odd);
}

void vv_stripe_advance(vv_stripe *stripe, uint64_t generations, bool odd) {
    for (size_t count; generations > 0; generations -= count, odd ^= count & 1) {
        count = VV_MIN(generations, stripe->depth);
        run_round(stripe, count, odd);
    }
}
