/* The wait graph: each thread may wait for one resource, and a resource may lead to the thread that holds it up. */
#ifndef MODEL_WAITS_H
#define MODEL_WAITS_H

#include "model/stack.h"

/* The locks come first: see resource_is_lock. */
enum resource_kind {
    RESOURCE_CRITICAL_SECTION,
    RESOURCE_LOADER_LOCK,
    RESOURCE_SRW_LOCK,
    RESOURCE_MUTEX, /* of a C++ or POSIX thread library */
    RESOURCE_KERNEL_MUTEX,
    RESOURCE_MONITOR, /* of .NET */
    RESOURCE_GIL,
    RESOURCE_CONDITION,
    RESOURCE_EVENT,
    RESOURCE_SEMAPHORE,
    RESOURCE_OBJECT,  /* a handle of unknown type, or several */
    RESOURCE_THREAD,  /* its end */
    RESOURCE_PROCESS, /* its end */
    RESOURCE_MESSAGE, /* a window's answer */
    RESOURCE_CALL,    /* the answer to a COM or RPC call */
    RESOURCE_READ,
    RESOURCE_WRITE,
    RESOURCE_DIALOG, /* the user's answer */
    RESOURCE_TIMER,
    RESOURCE_WORK, /* the next message, or the next item of a thread pool */
    RESOURCE_KIND_COUNT,
};

struct resource {
    enum resource_kind kind;
    struct optional address; /* or the handle */
    const char *name;        /* its variable, or its place in a module; may be NULL */
    const char *object_name; /* what the system calls it; may be NULL */
    struct optional owner;   /* the id of the thread that holds it, must end, or must answer */
    struct optional process; /* where it is another process, or belongs to one */
    bool is_deduced;         /* nothing records the owner: it follows from code or from stacks */
    bool trusts_pointer;     /* that holds only if no other thread has changed a pointer on the way to it */
    bool owner_gone;
    struct frame taken_at; /* where the owner took it, if that is known: else it has no address */
    uint32_t line;         /* in a text input */
};

enum wait_limit {
    WAIT_ENDLESS,
    WAIT_TIMED,
    WAIT_MAY_BE_TIMED,
};

struct wait {
    struct optional thread;
    const struct stack *stack; /* NULL where only a lock's counters show that somebody waits */
    struct resource resource;
    enum wait_limit limit;
    bool is_inferred; /* that it is this resource was deduced, not read */
    bool is_idle;     /* the thread is one that waits for work */
};

enum blockage_kind {
    BLOCKAGE_NONE,
    BLOCKAGE_CHAIN,      /* each waits for the next, and for no lock */
    BLOCKAGE_CONTENDED,  /* the same with a lock, whose owner may yet release it */
    BLOCKAGE_OWNER_GONE, /* they wait for a lock whose owner has ended */
    BLOCKAGE_DLL_INIT,   /* the first wait is inside a DLL's initialisation; the others wait for the loader */
    BLOCKAGE_CYCLE,      /* each waits for the next, and the last for the first */
};

/* The part of the graph that explains a hang. */
struct blockage {
    enum blockage_kind kind;
    ARRAY(struct wait) waits;
    struct optional end; /* the thread at the end of a chain. If it waits too, that is the last of `waits` */
    bool inferred;       /* a lock or its owner was deduced, not read */
};

/* Records that a thread waits for a resource, unless its wait is known already. NULL without a thread or memory. */
struct wait *thread_waits_for(struct arena *arena, struct thread *thread, struct resource resource);

/* As in reports and dumps. */
const char *resource_kind_name(enum resource_kind kind);

/* RESOURCE_OBJECT for any other text, and for NULL. */
enum resource_kind resource_kind_named(const char *name);

static inline bool resource_is_lock(enum resource_kind kind) {
    return kind <= RESOURCE_GIL;
}

/* The wait of the thread at the end of a chain, or NULL if it runs. */
const struct wait *blockage_last_wait(const struct blockage *blockage);

/* The index of the first frame of the program's own code: past the system, runtimes, engines, and library code that is
 * linked in. The frame count if there is none. */
size_t stack_own_code(const struct stack *stack);

#endif
