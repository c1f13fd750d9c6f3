/* Follows values backwards through the functions of a stack. Where the code is unclear, it says so. */
#ifndef FLOW_TRACE_H
#define FLOW_TRACE_H

#include "flow/function.h"
#include "process/types.h"

enum {
    TRACE_DEEPEST = 24
};

struct trace;

/* A real frame, and its function's code. */
struct activation {
    struct trace *trace;
    size_t index;
    size_t depth; /* in the stack */
    const struct frame *frame;
    struct function *function;
    const struct operation *now; /* the instruction that it stopped at, or the call that it is in */
    bool is_called_directly;     /* its caller's arguments are its own */
};

struct trace {
    struct process *process;
    const struct stack *stack;
    struct arena arena;
    size_t budget; /* of steps, which bounds the time that any code can cost */
    unsigned nesting;
    struct activation activations[TRACE_DEEPEST];
    size_t count;
};

enum place_kind {
    PLACE_NONE,
    PLACE_REGISTER,
    PLACE_SLOT,
    PLACE_MEMORY, /* at `offset` from the pointer `root` */
};

struct source;

struct place {
    enum place_kind kind;
    uint8_t number;
    uint8_t size;
    struct stack_address slot;
    const struct source *root;
    int64_t offset;
};

static inline bool same_place(struct place a, struct place b) {
    return a.kind == b.kind && a.number == b.number && a.slot.anchor == b.slot.anchor && a.slot.offset == b.slot.offset;
}

enum source_kind {
    SOURCE_UNKNOWN,
    SOURCE_CONSTANT,
    SOURCE_STACK, /* the address of a slot */
    SOURCE_ENTRY, /* what a place held when the function was called */
    SOURCE_CALL,
    SOURCE_LOAD, /* from memory other than a slot */
    SOURCE_COMPUTED,
};

/* The value is `addend` more than what this gives. */
struct source {
    enum source_kind kind;
    const struct operation *operation;
    struct place place; /* of an entry, or a slot's address */
    int64_t addend;     /* of a constant, all of it */
    bool was_tested;
    /* The last operation that copied it on the way, and where to. */
    const struct operation *copier;
    struct place copy;
};

void trace_start(struct trace *trace, struct process *process, const struct stack *stack);
void trace_deinit(struct trace *trace);

/* The real frame with this index, from the innermost. NULL if it is a guess, or its code cannot be followed. */
struct activation *trace_activation(struct trace *trace, size_t index);

/* The register or slot that an operand is; else PLACE_NONE. */
struct place place_of_operand(const struct operation *operation, const struct operand *operand);

/* Where an argument of its callee was, just before the call. */
struct place place_in_caller(const struct activation *caller, struct place place);

/* Where an argument of a call is, by the usual conventions; on x86, those on the stack. */
struct place place_of_argument(const struct activation *activation, const struct operation *call, unsigned index);

/* Where a slot lies in the dump, if the frame's registers tell. */
struct optional slot_address(const struct activation *it, struct stack_address slot);

/* The slot that a place in memory is, whose root is the address of one. */
struct place place_in_stack(struct place place);

/* What put the value in `place`, as it is just before `operation`: the same on every path that can have been taken.
 * With `bad`, the value is known to be that, which rules paths out. */
struct source trace_source(struct activation *it, const struct operation *operation, struct place place,
                           struct optional bad);

/* The place that a memory operand names, as a slot or by its pointer's source. */
struct place trace_memory(struct activation *it, const struct operation *operation, const struct operand *operand);

/* The value itself, where the dump and the code settle it. */
struct optional trace_value(struct activation *it, const struct operation *operation, struct place place);

/* aliases.c: whether the operation may change a slot, other than by a plain store to it. */
bool trace_may_spoil(struct activation *activation, const struct operation *operation, struct place slot);

/* Marks, by their numbers, the operations that can run after `from`, or before it. NULL without memory. */
const bool *trace_reach(struct activation *it, const struct operation *from, bool backwards);

/* The variable in scope at an operation that is in a place, or that holds a slot; with the offset into it. */
const struct variable *trace_variable(struct activation *it, const struct operation *operation, struct place place,
                                      uint64_t *offset);

/* branches.c: whether the branch can have gone on to `next`, while `place` held `bad`. Sets `*tests` if it tested that.
 */
bool trace_may_branch(struct activation *activation, const struct operation *branch, const struct operation *next,
                      struct place place, struct optional bad, bool *tests);

static inline bool trace_spend(struct trace *trace, size_t steps) {
    trace->budget -= steps < trace->budget ? steps : trace->budget;
    return trace->budget && !trace->arena.failed;
}

#endif
