/* A gate's table is part of its instruction, so a rule that is data costs twice the gates. For a
 * long job, the rule's own circuit is therefore put into a kernel's PTX, which the driver compiles
 * and caches. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/cuda/engine.h"
#include "engine/cuda/netlist.h"

static const char TARGET[] = ".target sm_75", ENTRY[] = ".visible .entry ";

/* device/thread.h and device/kernels.cu leave these. The compiler would not inline functions. */
static const char GAP[] = "// gap for ", GATES_GAP[] = "// gap for gates";

static void print_gates(FILE *file, const vv_netlist *net) {
    for (unsigned i = VV_NET_INPUTS; i < net->count; i++) {
        const struct vv_signal *gate = &net->signals[i];
        (void)fprintf(file, "lop3.b32 s%u, s%u, s%u, s%u, %u;\n", i + 1 < net->count ? i : 0,
                      gate->x, gate->y, gate->z, gate->table);
    }
}

/* Prints the text from `*from` to `to`, and moves on to there. */
static void print_up_to(FILE *file, const char **from, const char *to) {
    (void)fwrite(*from, 1, (size_t)(to - *from), file);
    *from = to;
}

/* What comes before the kernels, and the one that is wanted with its gaps filled. */
static void print_module(FILE *file, const vv_gpu *gpu, vv_gpu_kernel kernel,
                         const vv_netlist *net) {
    const char *at = vv_gpu_ptx;
    print_up_to(file, &at, strstr(at, TARGET));
    (void)fputs(gpu->overlaps ? ".target sm_90" : TARGET, file);
    at += strlen(TARGET);
    print_up_to(file, &at, strstr(at, ENTRY));

    char heading[80];
    (void)snprintf(heading, sizeof heading, "%s%s(", ENTRY, vv_gpu_kernel_name(kernel));
    at = strstr(at, heading);
    const char *end = strstr(at + 1, ENTRY);
    end = end ? end : strchr(at, 0);
    for (const char *gap; (gap = strstr(at + 1, GAP)) && gap < end;) {
        print_up_to(file, &at, gap);
        if (strncmp(gap, GATES_GAP, strlen(GATES_GAP)) == 0)
            print_gates(file, net);
        else if (gpu->overlaps)
            (void)fputs("griddepcontrol.wait;\n", file);
    }
    print_up_to(file, &at, end);
}

static bool compile(vv_context *context, const vv_rule *rule, vv_gpu_kernel kernel) {
    vv_netlist net;
    char *text = NULL;
    size_t size = 0;
    FILE *file = vv_netlist_find(rule, &net) ? open_memstream(&text, &size) : NULL;
    if (!file)
        return false;
    print_module(file, context->gpu, kernel, &net);
    bool written = !ferror(file);
    bool loaded = fclose(file) == 0 && written && vv_gpu_load_tailored(context, kernel, text);
    free(text);
    return loaded;
}

vivace_status vv_cuda_tailor(vv_cuda *self) {
    vv_context *context = self->engine.context;
    const vv_rule *rule = &self->engine.rule;
    vv_gpu *gpu = context->gpu;
    unsigned method = vv_plan_method(&self->plan);
    self->tailor_asked = true;
    if (vv_cuda_circuit(gpu, rule, method) != VV_CIRCUIT_SUM ||
        !compile(context, rule, vv_cuda_kernel(rule, VV_CIRCUIT_TAILORED, method)))
        return VIVACE_OK;
    gpu->tailored_terms = vv_logic_of(rule).terms;
    vivace_status status = vv_cuda_trial(context, rule, method);
    if (status != VIVACE_OK)
        vv_gpu_unload_tailored(context);
    return status == VIVACE_CANCELLED ? status : VIVACE_OK;
}
