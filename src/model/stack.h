/* Frames, stacks and threads. */
#ifndef MODEL_STACK_H
#define MODEL_STACK_H

#include "model/module.h"
#include "model/roles.h"

enum {
    FARTHEST_BELIEVED_EXPORT = 0x400, /* further away it is some other function */
    TEB_PEB_IN_POINTERS = 12,
    TEB32_DISTANCE = 0x2000, /* from the 64-bit TEB of the same thread */
};

/* How a frame was found. The quality of its name is another matter: see `doubtful`. */
enum trust {
    TRUST_CONTEXT,
    TRUST_UNWIND_INFO,
    TRUST_FRAME_POINTER,
    TRUST_SCAN,
    TRUST_TEXT,
};

/* Whose code a frame runs. All but native code may lie in no module by design. */
enum runtime {
    RUNTIME_NATIVE,
    RUNTIME_DOTNET,
    RUNTIME_JAVA,
    RUNTIME_PYTHON,
    RUNTIME_NODE,
    RUNTIME_UNKNOWN, /* managed or script code, of a runtime that the input does not name */
};

/* The next three are a frame's labels, which blame/attribution.c gives. */
enum code_owner {
    CODE_OWNER_UNKNOWN,
    CODE_OWNER_SYSTEM, /* the system, a language's runtime or a checker */
    CODE_OWNER_PROGRAM,
    CODE_OWNER_LIBRARY,
    CODE_OWNER_GRAPHICS,
    CODE_OWNER_INJECTED,
};

enum part {
    PART_UNKNOWN,
    PART_MESSENGER,   /* only delivers the failure, or does what it was asked */
    PART_FORWARDER,   /* a hook or filter that passes a call on */
    PART_HELPER,      /* library code that is linked into the responsible module */
    PART_RESPONSIBLE, /* at most one frame of a stack */
    PART_CALLER,
    PART_INTERRUPTED, /* in the kernel: code that the failing code cut into */
};

enum certainty {
    CERTAINTY_EXACT,     /* no guess lies on the way to it */
    CERTAINTY_BORNE_OUT, /* one does, but the rest of the stack agrees */
    CERTAINTY_GUESS,
};

struct frame_variable {
    const char *name;
    const char *type;
    const char *value; /* NULL where it is not known for certain */
    bool is_argument;
};

/* Any part may be missing: pasted text often has names and no addresses. */
struct frame {
    struct optional address; /* of the instruction in the first frame; the return address in a caller */
    struct module *module;   /* NULL outside every module; may be an unloaded one */
    struct optional offset;  /* from the module's base */
    enum runtime runtime;
    struct module *unit;  /* the assembly, package or script that owns the code, if known: see frame_unit */
    const char *function; /* undecorated, without the module */
    struct optional function_offset;
    struct optional il_offset; /* in a .NET method */
    const char *file;
    uint32_t source_line; /* 0 if unknown */
    enum trust trust;
    bool is_inline; /* inlined into the next frame, whose address it shares */
    bool doubtful;  /* `function` is only the nearest export */
    bool guessed;   /* pasted text whose tool warned that the frame may be wrong, or took it from a raw stack */
    role_set roles; /* of `function`, set by enrichment */
    uint32_t line;  /* in a text input; else 0 */
    enum code_owner owner;
    enum part part;
    enum certainty certainty;

    const struct frame_variable *variables;
    uint32_t variable_count;

    /* What the unwinder recovered, or NULL. Shared by a frame and those inlined into it. */
    const struct registers *registers;
};

/* Innermost frame first. */
struct stack {
    ARRAY(struct frame) frames;
    struct module *other_caller; /* may be the first caller just as well as the one that a scan chose */
    bool lacks_top;              /* a text starts in the middle of it, so its first frame is not the fault */
    bool cut_short;              /* a limit stopped the walk */
};

/* `length` frames from `start` on, which stand `count` times in a row. All zeroes is none. */
struct cycle {
    size_t start;
    size_t length;
    size_t count;
};

struct wait;

struct thread {
    struct optional id;
    const char *name;
    struct registers registers;
    struct optional teb;
    uint64_t stack_start; /* lowest address of the stack memory that was saved */
    uint64_t stack_size;  /* 0 if unknown */
    bool wrote_dump;      /* it ran the dump writer on another thread's behalf */
    struct stack stack;
    struct wait *wait; /* NULL unless it is known to wait: see waits.h */
    uint32_t line;
};

const char *trust_name(enum trust trust);

/* As in the JSON report. NULL for RUNTIME_NATIVE and RUNTIME_UNKNOWN. */
const char *runtime_name(enum runtime runtime);

/* As in the JSON report. NULL for PART_UNKNOWN and PART_CALLER. */
const char *part_name(enum part part);

static inline bool frame_is_named(const struct frame *frame) {
    return frame->function && !frame->doubtful;
}

static inline bool frame_is_managed(const struct frame *frame) {
    return frame->runtime != RUNTIME_NATIVE;
}

/* Who answers for the frame's code: its assembly, package or script, else its module. May be NULL. */
static inline struct module *frame_unit(const struct frame *frame) {
    return frame->unit ? frame->unit : frame->module;
}

/* The roles of up to `count` frames from `first` on, together. */
role_set stack_roles(const struct stack *stack, size_t first, size_t count);

/* The index of the first frame outside the system and the runtimes; the frame count if there is none. */
size_t stack_first_caller(const struct stack *stack);

void stack_reverse(struct stack *stack);

/* Some of its frames, shared and not copied. They must exist. */
struct stack stack_part(const struct stack *stack, size_t first, size_t count);

/* Whether the frame may be a leftover of an earlier call. */
bool frame_is_guess(const struct frame *frame);

/* "app.exe!parse+0x1c", "app.exe+0x429e" or "0x7ff612340000", whichever the frame allows. */
const char *frame_text(struct arena *arena, const struct frame *frame);

#endif
