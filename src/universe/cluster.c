/* Leading a cluster, and serving in one. */
#include "engine/cluster/cluster.h"

#include <stdlib.h>

#include "engine/cluster/member.h"
#include "universe/universe.h"

/* Outside the budget, as the universe itself is: a rank that cannot join cannot say so. */
static vivace_status join(vv_context *context, const vivace_link *link, bool leads) {
    if (context->member || link->rank >= link->ranks || leads != (link->rank == 0))
        return VV_FAIL(context, VIVACE_BAD_ARGUMENT,
                       "rank 0 leads and the others serve, in one cluster at a time");
    if (!(context->member = aligned_alloc(alignof(vv_member), sizeof(vv_member))))
        return VV_FAIL(context, VIVACE_NO_MEMORY, "out of memory");
    vv_member_init(context->member, context, link);
    return VIVACE_OK;
}

static void leave(vv_context *context) {
    free(context->member);
    context->member = NULL;
}

vivace_status vivace_lead(vivace_universe *universe, const vivace_link *link) {
    VV_TRY(vv_driver_rest(&universe->driver));
    VV_TRY(join(&universe->context, link, true));
    universe->driver.forced = &vv_cluster_engine;
    return VIVACE_OK;
}

vivace_status vivace_serve(vivace_universe *universe, const vivace_link *link) {
    VV_TRY(join(&universe->context, link, false));
    vv_member_serve(universe->context.member);
    leave(&universe->context);
    return VIVACE_OK;
}

void vivace_dismiss(vivace_universe *universe) {
    if (!universe->context.member)
        return;
    vv_driver_drop(&universe->driver);
    vv_cells_release(&universe->driver.pattern.cells);
    vv_cluster_dismiss(&universe->context);
    universe->driver.forced = NULL;
    leave(&universe->context);
}
