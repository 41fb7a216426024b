#include "engine/cluster/member.h"

#include <string.h>

#include "base/memory.h"
#include "pattern/soup.h"

enum { BAND_CELLS = 1 << 23 }; /* worked on at a time, where a whole copy would double the memory */

void vv_member_init(vv_member *member, vv_context *context, const vivace_link *link) {
    memset(member, 0, offsetof(vv_member, parcel));
    member->context = context;
    member->link = *link;
    member->kept = vv_blocks_empty(context, 2);
}

void vv_member_send(vv_member *member, unsigned rank, const void *data, size_t size) {
    if (size == 0)
        return;
    member->link.send(member->link.user, rank, data, size);
    member->link.wait(member->link.user);
}

void vv_member_receive(vv_member *member, unsigned rank, void *data, size_t size) {
    if (size == 0)
        return;
    member->link.receive(member->link.user, rank, data, size);
    member->link.wait(member->link.user);
}

size_t vv_parcel_pack(vv_member *member, const vv_blocks *blocks, vv_search *search, vv_rect rect) {
    char *at = member->parcel;
    uint32_t id = 0;
    for (size_t room = vv_parcel_capacity(blocks); room && (id = vv_search_next(search)); room--) {
        memcpy(at, &blocks->directory.keys[id], sizeof(vv_key));
        uint64_t *copy = memcpy(at + sizeof(vv_key), vv_block(blocks, id), //
                                blocks->directory.item_size);
        vv_rect zone = vv_block_rect(blocks, id);
        for (size_t plane = 0; plane < blocks->planes; plane++)
            vv_patch_clip(zone.left, zone.top, copy + plane * VV_ZONE, VV_ZONE, rect);
        at += sizeof(vv_key) + blocks->directory.item_size;
    }
    return (size_t)(at - member->parcel);
}

vivace_status vv_parcel_unpack(const vv_member *member, size_t size, unsigned planes,
                               vv_blocks *blocks) {
    size_t words = (size_t)planes * VV_ZONE;
    for (size_t at = 0; at < size; at += sizeof(vv_key) + words * sizeof(uint64_t)) {
        vv_key zone;
        memcpy(&zone, member->parcel + at, sizeof zone);
        const uint64_t *cells = (const uint64_t *)(member->parcel + at + sizeof zone);
        uint64_t *block = vv_blocks_touch(blocks, zone);
        if (!block)
            return VIVACE_NO_MEMORY;
        for (size_t i = 0; i < words; i++)
            block[i] |= cells[i];
    }
    return VIVACE_OK;
}

/* A rule file may follow the cells, so their planes can grow on the way. */
static vivace_status keep_cells(vv_member *member, const vv_order *order) {
    vv_blocks *blocks = &member->kept;
    if (order->planes > blocks->planes)
        VV_TRY(vv_blocks_restate(blocks, 1U << order->planes));
    return vv_parcel_unpack(member, order->size, order->planes, blocks);
}

static vivace_status keep_tree(vv_member *member, size_t size) {
    size_t zeros = VV_MAX_STATES * sizeof(uint32_t);
    char *entries =
        vv_enlarge(member->context, member->entries, member->entries_size + size + zeros, 1);
    if (!entries)
        return VIVACE_NO_MEMORY;
    memcpy(entries + member->entries_size, member->parcel, size);
    member->entries = entries;
    member->entries_size += size;
    return VIVACE_OK;
}

static void forget(vv_member *member) {
    vv_blocks_release(&member->kept);
    member->kept = vv_blocks_empty(member->context, 2);
    member->kept_grid = (vv_grid){.topology = VV_OPEN};
    vv_release(member->context, member->entries);
    member->entries = NULL;
    member->entries_size = 0;
}

static void end_stripe(vv_member *member) {
    vv_stripe_release(&member->stripe);
    vv_rule_tree_release(member->context, member->rule.tree);
    member->rule.tree = NULL;
}

static vivace_status start_stripe(vv_member *member) {
    vv_sent_rule *sent = (vv_sent_rule *)member->parcel;
    vv_rule *rule = &member->rule;
    *rule = sent->rule;
    sent->tree.entries = (uint32_t *)member->entries;
    sent->tree.file = NULL;
    sent->tree.table = NULL;
    if (rule->tree && !(rule->tree = vv_rule_tree_copy(member->context, &sent->tree)))
        return VIVACE_NO_MEMORY;
    VV_TRY(vv_stripe_init(&member->stripe, member->context, &member->link, rule));
    VV_TRY(vv_blocks_restate(&member->kept, rule->states));
    return member->kept.directory.count ? vv_field_fill(&member->stripe.field, &member->kept)
                                        : VIVACE_OK;
}

/* The rows of `rect` from `top` on that are worked on together. */
static vv_rect band_at(vv_rect rect, vv_wide top) {
    vv_wide zones = BAND_CELLS / VV_ZONE / (rect.right - rect.left) + 1;
    vv_wide bottom = (top & -VV_ZONE) + zones * VV_ZONE;
    return (vv_rect){rect.left, top, rect.right, VV_MIN(bottom, rect.bottom)};
}

static vivace_status make_soup(vv_field *field, const vv_order *order, vv_blocks *band) {
    vv_rect own = vv_rect_meet(order->rect, field->frame);
    while (!vv_rect_is_empty(own)) {
        vv_rect rows = band_at(own, own.top);
        own.top = rows.bottom;
        vv_directory_clear(&band->directory);
        VV_TRY(vv_blocks_add_soup_rows(band, rows, order->rect.top, order->density, order->seed));
        vv_field_write(field, rows, band);
    }
    return VIVACE_OK;
}

static vivace_status count_states(vv_member *member, vv_blocks *band, uint64_t *count) {
    vv_field *field = &member->stripe.field;
    for (vv_rect own = field->frame, rows; !vv_rect_is_empty(own); own.top = rows.bottom) {
        rows = band_at(own, own.top);
        vv_directory_clear(&band->directory);
        VV_TRY(vv_field_read(field, rows, band));
        *count += vv_blocks_count_states(band, (const vv_states *)member->parcel);
    }
    return VIVACE_OK;
}

static vivace_status read_cells(vv_member *member, vv_rect rect, vv_blocks *blocks,
                                uint32_t *size) {
    VV_TRY(vv_field_read(&member->stripe.field, rect, blocks));
    vv_search search = vv_blocks_search(blocks, rect);
    *size = (uint32_t)vv_parcel_pack(member, blocks, &search, rect);
    return VIVACE_OK;
}

static vivace_status carry_out(vv_member *member, const vv_order *order, vv_blocks *scratch,
                               vv_answer *answer) {
    vv_field *field = &member->stripe.field;
    vivace_status status = VIVACE_OK;
    switch ((vv_order_kind)order->kind) {
    case VV_ORDER_KEEP_CELLS:
        return keep_cells(member, order);
    case VV_ORDER_KEEP_TREE:
        return keep_tree(member, order->size);
    case VV_ORDER_START:
        status = start_stripe(member);
        forget(member);
        break;
    case VV_ORDER_LEAVE:
        end_stripe(member);
        forget(member);
        break;
    case VV_ORDER_FORGET:
        forget(member);
        break;
    case VV_ORDER_END:
        end_stripe(member);
        break;
    case VV_ORDER_SOUP:
        return make_soup(field, order, scratch);
    case VV_ORDER_ADVANCE:
        vv_stripe_advance(&member->stripe, order->generations, order->odd);
        break;
    case VV_ORDER_READ:
        return read_cells(member, order->rect, scratch, &answer->size);
    case VV_ORDER_COUNT:
        if (order->size > 0)
            return count_states(member, scratch, &answer->count);
        answer->count = vv_field_population(field, VV_ANY_STATE);
        break;
    case VV_ORDER_BOUNDS:
        answer->bounds = vv_field_bounds(field);
        break;
    }
    return status;
}

vv_answer vv_member_obey(vv_member *member, const vv_order *order) {
    vv_answer answer = {.bounds = VV_NOWHERE};
    vv_blocks scratch = vv_blocks_empty(member->context, VV_MAX(member->rule.states, 2));
    answer.status = carry_out(member, order, &scratch, &answer);
    vv_blocks_release(&scratch);
    if (answer.status != VIVACE_OK) {
        answer.size = (uint32_t)strlen(member->context->message) + 1;
        memcpy(member->parcel, member->context->message, answer.size);
    }
    return answer;
}

void vv_member_serve(vv_member *member) {
    vv_order order;
    do {
        vv_member_receive(member, 0, &order, sizeof order);
        vv_member_receive(member, 0, member->parcel, order.size);
        vv_answer answer = vv_member_obey(member, &order);
        vv_member_send(member, 0, &answer, sizeof answer);
        vv_member_send(member, 0, member->parcel, answer.size);
    } while (order.kind != VV_ORDER_LEAVE);
}
