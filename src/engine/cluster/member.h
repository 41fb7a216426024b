/* Every rank of a cluster is a member, which keeps a stripe and obeys rank 0's orders.
 *
 * An order and its answer are each a plain struct, followed by `size` bytes of the member's parcel.
 * Cells travel in a parcel as blocks, each after its zone. A parcel has a fixed size, so that no
 * rank needs memory to take part in an exchange. Only rank 0 decides anything, and it hears of
 * every failure in an answer.
 */
#pragma once

#include "engine/cluster/stripe.h"
#include "rule/tree.h"

enum { VV_PARCEL = 1 << 20 };

typedef enum vv_order_kind {
    VV_ORDER_LEAVE,
    VV_ORDER_KEEP_CELLS, /* those in the parcel, for the next start */
    VV_ORDER_KEEP_TREE,  /* the next entries of a rule's, likewise */
    VV_ORDER_FORGET,     /* what was kept */
    VV_ORDER_START,      /* a stripe from what was kept, under the parcel's vv_sent_rule */
    VV_ORDER_END,        /* the stripe */
    VV_ORDER_SOUP,       /* the stripe's part of one that fills `rect` */
    VV_ORDER_ADVANCE,
    VV_ORDER_READ,  /* `rect`, whose blocks fit a parcel */
    VV_ORDER_COUNT, /* the cells in the parcel's states, or all if it is empty */
    VV_ORDER_BOUNDS,
} vv_order_kind;

typedef struct vv_order {
    vv_rect rect;
    uint64_t size, generations, seed;
    double density;
    uint32_t kind, planes;
    uint64_t odd;
} vv_order;

typedef struct vv_answer {
    vv_rect bounds;
    uint64_t count;
    uint32_t status, size; /* after a failure, the parcel has the message */
} vv_answer;

/* A rule travels compiled, so no other rank needs its file. Its pointers mean nothing there. */
typedef struct vv_sent_rule {
    vv_rule rule;
    vv_rule_tree tree;
} vv_sent_rule;

typedef struct vv_member {
    vv_context *context;
    vivace_link link;
    vv_blocks kept;
    vv_grid kept_grid; /* on rank 0: the one that kept cells were dealt out for, or else open */
    char *entries;
    size_t entries_size; /* in bytes */
    vv_rule rule;        /* of the stripe */
    vv_stripe stripe;
    alignas(16) char parcel[VV_PARCEL];
} vv_member;

void vv_member_init(vv_member *member, vv_context *context, const vivace_link *link);

vv_answer vv_member_obey(vv_member *member, const vv_order *order);

/* Obeys until it is told to leave, which releases all that it holds. */
void vv_member_serve(vv_member *member);

/* These wait for the transfer, and skip one of no bytes. */
void vv_member_send(vv_member *member, unsigned rank, const void *data, size_t size);
void vv_member_receive(vv_member *member, unsigned rank, void *data, size_t size);

static inline size_t vv_parcel_capacity(const vv_blocks *blocks) {
    return VV_PARCEL / (sizeof(vv_key) + blocks->directory.item_size);
}

/* Puts the next blocks that a search finds in the parcel, without their cells outside `rect`.
 * Returns its size, which is 0 after the last. */
size_t vv_parcel_pack(vv_member *member, const vv_blocks *blocks, vv_search *search, vv_rect rect);

/* Adds the parcel's cells to blocks that have at least as many planes. */
vivace_status vv_parcel_unpack(const vv_member *member, size_t size, unsigned planes,
                               vv_blocks *blocks);
