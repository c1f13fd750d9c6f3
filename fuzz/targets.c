#include "requests.h"
#include "target.h"
#include "upload.h"

#include <stdio.h>
#include <stdlib.h>

static void run_upload(const struct target *target, struct slice bytes, struct outcome *outcome) {
    (void)target, (void)outcome;
    if (!upload_try((const char *)bytes.data, bytes.size))
        target_fail("an upload's parts lie within it, and have clean names", "");
}

static void run_request(const struct target *target, struct slice bytes, struct outcome *outcome) {
    (void)target, (void)outcome;
    const char *promise = requests_try((const char *)bytes.data, bytes.size);
    if (promise)
        target_fail(promise, "");
}

/* Those that run the same command differ in their seeds. */
static const struct target targets[] = {
    {"pe", run_pe, NULL},
    {"pdb", run_pdb, NULL},
    {"sym", run_sym, NULL},
    {"dwarf", run_dwarf, NULL},
    {"assembly", run_assembly, NULL},
    {"names", run_names, NULL},
    {"loop", run_loop, NULL},
    {"evtx", run_evtx, NULL},
    {"upload", run_upload, NULL},
    {"request", run_request, NULL},
    {"minidump", run_command, "analyze"},
    {"unwind", run_command, "analyze"},
    {"runtimes", run_command, "analyze"},
    {"text", run_command, "analyze"},
    {"records", run_command, "analyze"},
    {"kernel", run_command, "analyze"},
    {"archive", run_command, "analyze"},
    {"saved", run_command, "analyze"},
    {"code", run_command, "code"},
    {"deps", run_command, "deps"},
    {"driver", run_command, "driver"},
    {"cab", run_command, "cab"},
    {"where", run_command, "where"},
    {"group", run_command, "group"},
};

const struct target *target_find(const char *name) {
    for (size_t i = 0; name && i < COUNT_OF(targets); i++)
        if (strcmp(targets[i].name, name) == 0)
            return &targets[i];
    (void)fputs("The targets are:", stderr);
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        (void)fprintf(stderr, " %s", targets[i].name);
    (void)fputs("\n", stderr);
    exit(2);
}

/* FNV-1a, which allocates nothing, so that it still works while allocations fail. */
void outcome_add(struct outcome *outcome, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        outcome->digest = (outcome->digest ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3;
}

void target_fail(const char *promise, const char *detail) {
    (void)fprintf(stderr, "Broken promise: %s\n%.2000s\n", promise, detail);
    abort();
}

/* libFuzzer's entry point. INQUEST_FUZZ_TARGET names the target. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const struct target *target = target_find(getenv("INQUEST_FUZZ_TARGET"));
    target->run(target, slice_make(data, size), &(struct outcome){.is_hurried = true});
    return 0;
}
