/* A fuzz target feeds bytes to one part of inquest, and aborts if a promise is broken. docs/fuzzing.md lists them. */
#ifndef FUZZ_TARGET_H
#define FUZZ_TARGET_H

#include "base/buffer.h"
#include "base/slice.h"

/* What a run gave. Unless memory ran out, the same bytes always give the same text. */
struct outcome {
    uint64_t digest;
    bool out_of_memory;
    bool is_hurried; /* set by the caller: keep the tables between runs, and render only JSON and one other format */
};

struct target {
    const char *name;
    void (*run)(const struct target *target, struct slice bytes, struct outcome *outcome);
    const char *command; /* for run_command */
};

/* Exits, listing the names, if there is no such target. */
const struct target *target_find(const char *name);

void outcome_add(struct outcome *outcome, const void *bytes, size_t size);

_Noreturn void target_fail(const char *promise, const char *detail);

/* formats.c: one reader each, asked everything. */
void run_pe(const struct target *target, struct slice bytes, struct outcome *outcome);
void run_pdb(const struct target *target, struct slice bytes, struct outcome *outcome);
void run_sym(const struct target *target, struct slice bytes, struct outcome *outcome);
void run_dwarf(const struct target *target, struct slice bytes, struct outcome *outcome);
void run_assembly(const struct target *target, struct slice bytes, struct outcome *outcome);
void run_names(const struct target *target, struct slice bytes, struct outcome *outcome);
void run_loop(const struct target *target, struct slice bytes, struct outcome *outcome);
void run_evtx(const struct target *target, struct slice bytes, struct outcome *outcome);

/* commands.c: a whole command on a bundle, through the public functions, rendered in every format. */
void run_command(const struct target *target, struct slice bytes, struct outcome *outcome);

#endif
