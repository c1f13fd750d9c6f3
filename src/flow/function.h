/* An x86 or x64 function as a graph of simple operations, with what each knows of the stack. */
#ifndef FLOW_FUNCTION_H
#define FLOW_FUNCTION_H

#include "base/hash_map.h"
#include "flow/x86.h"

enum {
    FLOW_REGISTERS = 16,
    FLOW_NO_REGISTER = 255,
};

enum operand_kind {
    OPERAND_NONE,
    OPERAND_REGISTER,
    OPERAND_VECTOR,
    OPERAND_NUMBER,
    OPERAND_MEMORY, /* `number` plus the registers. An address in the code is absolute, and as loaded */
    OPERAND_OTHER,
};

struct operand {
    enum operand_kind kind;
    uint16_t size;
    uint8_t base;
    uint8_t index;
    uint8_t scale;
    int64_t number;
};

/* Counted from the stack pointer at the function's entry, whose anchor is 1. Where the code moves the stack pointer by
 * an amount that is not known, a new anchor begins. 0 is no stack address. */
struct stack_address {
    uint32_t anchor;
    int32_t offset;
};

struct operation {
    uint64_t address;
    uint64_t next;
    uint32_t number; /* in its function */
    ZydisMnemonic mnemonic;
    enum condition condition;
    enum x86_flow flow;
    struct optional target; /* of a branch, jump or call, through imports and thunks */
    struct optional slot;
    struct operand first;
    struct operand second;
    struct operand stored; /* the memory that it writes. A size of 0 is any */
    uint16_t written;      /* a bit for each register */
    bool sets_flags;
    bool is_reached;
    bool is_resumed;                            /* an exception handler can come back here */
    struct stack_address holds[FLOW_REGISTERS]; /* before it runs */
    ARRAY(struct operation *) before;
    ARRAY(struct operation *) after;
};

struct function {
    struct process *process;
    struct arena *arena;
    struct module *module;
    unsigned word;
    ARRAY(struct operation *) operations; /* the first is the entry */
    ARRAY(struct escape {
        struct stack_address address;
        const struct operation *operation;
    })
    escapes; /* the stack addresses that it takes */
    struct hash_map by_address;
    bool is_unclear;       /* some of its paths are not known */
    bool resumes_anywhere; /* a catch block may change its slots, and come back to a place that is not known */
};

/* The function that is entered at `entry`, with those that it jumps to on the way to `wanted`. NULL without memory. */
struct function *function_decode(struct process *process, struct arena *arena, uint64_t entry, uint64_t wanted);

/* NULL if no path leads there. */
struct operation *function_operation_at(const struct function *function, uint64_t address);

/* The call that returns to an address, or NULL. */
struct operation *function_call_before(const struct function *function, uint64_t return_address);

/* Where the function that holds an address begins, by its symbols or unwind data. */
struct optional function_start(struct process *process, struct module *module, uint64_t address);

/* Where a call leads, past imports and thunks, if the instruction that ends at `return_address` says. */
struct optional function_called_before(struct process *process, uint64_t return_address);

/* The stack address of a memory operand, less any index; its anchor is 0 if it is not one. */
struct stack_address operation_stack_address(const struct operation *operation, const struct operand *operand);

/* A jump out of the function is one too. */
static inline bool operation_is_call(const struct operation *operation) {
    return operation->flow == FLOW_CALL || (operation->flow == FLOW_JUMP && !operation->after.count);
}

/* Whether an address of its module lies in data that never changes. */
bool function_is_constant(const struct function *function, uint64_t address);

/* callees.c: the bytes of arguments that an x86 function pops, by the first return that its code leads to. */
struct optional function_pops(struct process *process, uint64_t address);

/* callees.c: whether a short function is sure to leave a register alone. GCC then keeps values there across calls. */
bool function_spares(struct process *process, uint64_t entry, unsigned number);

/* callees.c: the name of the function that an import slot leads to, or NULL. */
const char *function_imported_at(struct process *process, struct arena *arena, uint64_t slot);

/* callees.c: the name of the function that starts exactly at an address in `module`, or NULL. */
const char *function_starting_at(struct process *process, struct module *module, uint64_t address);

/* handlers.c: sets `is_resumed` and `resumes_anywhere`. `end` is 0 if it is not known. */
void function_find_handlers(struct function *function, uint64_t start, uint64_t end);

/* lower.c */
bool operation_decode(struct process *process, uint64_t address, struct operation *operation);

#endif
