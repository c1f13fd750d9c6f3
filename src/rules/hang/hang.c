/* Threads that wait for each other, for a thread that is gone, or inside a DLL's initialisation. */
#include "rules/rules.h"

#include "rules/hang/wait_words.h"
#include "rules/next_steps.h"
#include "rules/words.h"

#include <string.h>

static bool is_for_loader(const struct wait *wait) {
    return wait->resource.kind == RESOURCE_LOADER_LOCK;
}

/* A wait for a lock or a thread is its caller's doing, however much of the system lies between. */
static struct blame waiter_of(const struct wait *wait) {
    struct blame blame = wait->stack ? blame_stack(wait->stack, FAILURE_UNSTATED) : (struct blame){0};
    if (!is_for_loader(wait))
        blame.caveats.has[CAVEAT_THROUGH_SYSTEM] = blame.caveats.has[CAVEAT_DISTANT_CALLER] = false;
    return blame;
}

/* The module that took the locks. Where several did, only breaking the loader's rule singles one out. */
static struct blame cycle_owner(const struct blockage *blockage) {
    struct blame owner = {0};
    bool several = false;
    for (size_t i = 0; i < blockage->waits.count; i++) {
        const struct wait *wait = &blockage->waits.items[i];
        const struct wait *next = &blockage->waits.items[(i + 1) % blockage->waits.count];
        struct blame holder = blame_initialiser(next->stack);
        if (is_for_loader(wait) && !holder.module)
            holder = waiter_of(next);
        if (is_for_loader(wait) && holder.module)
            return holder;
        struct blame waiter = waiter_of(wait);
        several |= (owner.module && waiter.module && waiter.module != owner.module) ||
                   (wait->stack && wait->stack->other_caller);
        if (!owner.module)
            owner = waiter;
    }
    return several ? (struct blame){0} : owner;
}

static bool involves_loader(const struct blockage *blockage) {
    for (size_t i = 0; i < blockage->waits.count; i++)
        if (is_for_loader(&blockage->waits.items[i]))
            return true;
    return false;
}

static void advise_dll_main(struct inquiry *inquiry, struct finding *finding) {
    finding_advise(
        inquiry, finding, NULL,
        "For its authors: DllMain and the constructors of global objects run under the loader lock. Move locks, "
        "waits and network or COM calls out of them, into a function that is called afterwards.");
}

/* The first wait of a cycle that is for no lock, or NULL. */
static const struct wait *other_than_lock(const struct blockage *blockage) {
    for (size_t i = 0; i < blockage->waits.count; i++)
        if (!resource_is_lock(blockage->waits.items[i].resource.kind))
            return &blockage->waits.items[i];
    return NULL;
}

static const char *words_awaited(const struct inquiry *inquiry, const struct wait *wait) {
    const char *resource = words_resource(inquiry, &wait->resource);
    return wait->resource.kind == RESOURCE_THREAD
               ? resource
               : words(inquiry, "%s, which %s %s", resource, words_thread(inquiry, wait->resource.owner),
                       resource_is_lock(wait->resource.kind) ? "holds" : "must give");
}

static const char *words_cycle(const struct inquiry *inquiry, const struct blockage *blockage) {
    const struct wait *waits = blockage->waits.items;
    const char *loader = involves_loader(blockage) ? ", and one is Windows' loader lock" : "";
    if (blockage->waits.count == 1)
        return resource_is_lock(waits->resource.kind)
                   ? words(inquiry, "%s waits for %s, which it holds itself", words_thread(inquiry, waits->thread),
                           words_resource(inquiry, &waits->resource))
                   : words(inquiry, "%s waits for its own end", words_thread(inquiry, waits->thread));
    if (!other_than_lock(blockage) && blockage->waits.count == 2 && !*loader && waits[0].resource.name &&
        waits[1].resource.name && strcmp(waits[0].resource.name, waits[1].resource.name) != 0)
        return words(inquiry, "2 threads each hold a lock that the other waits for, %s and %s",
                     words_resource(inquiry, &waits[0].resource), words_resource(inquiry, &waits[1].resource));
    if (!other_than_lock(blockage))
        return words(inquiry, "%zu threads each hold a lock that another of them waits for%s", blockage->waits.count,
                     loader);
    if (blockage->waits.count == 2)
        return words(inquiry, "%s waits for %s, and %s waits for %s", words_thread(inquiry, waits[0].thread),
                     words_awaited(inquiry, &waits[0]), words_thread(inquiry, waits[1].thread),
                     words_awaited(inquiry, &waits[1]));
    return words(inquiry, "%zu threads wait for each other in a circle", blockage->waits.count);
}

static const char *cure_of_cycle(const struct blockage *blockage) {
    const struct wait *other = other_than_lock(blockage);
    if (blockage->waits.count == 1)
        return other ? "a thread cannot join itself. Let another thread do it, or detach it."
                     : "this kind of lock cannot be taken twice by one thread. Release it first, or call code that "
                       "expects it to be held.";
    if (!other)
        return "take these locks in the same order everywhere, or release the first before calling out.";
    for (size_t i = 0; i < blockage->waits.count; i++)
        if (blockage->waits.items[i].resource.kind == RESOURCE_MESSAGE ||
            blockage->waits.items[i].resource.kind == RESOURCE_CALL)
            return "a thread that owns a window or an apartment must take messages while it waits, as "
                   "MsgWaitForMultipleObjects lets it. Or post the message instead of sending it.";
    return "release every lock that a thread may need before waiting for it, and let no two threads join each other.";
}

static void report_cycle(struct inquiry *inquiry, const struct blockage *blockage) {
    struct blame blame = cycle_owner(blockage);
    bool may_time_out = false;
    bool is_deduced = false;
    bool is_inferred = false;
    bool trusts_pointer = false;
    for (size_t i = 0; i < blockage->waits.count; i++) {
        may_time_out |= blockage->waits.items[i].limit != WAIT_ENDLESS;
        is_deduced |= blockage->waits.items[i].resource.is_deduced;
        trusts_pointer |= blockage->waits.items[i].resource.trusts_pointer;
        is_inferred |= blockage->waits.items[i].is_inferred;
    }
    struct finding *finding =
        finding_add(inquiry, "lock-cycle", SEVERITY_ERROR, "%s %s deadlocked%s: %s.", words_program(inquiry),
                    trusts_pointer ? "may be" : "is", words_place(inquiry, &blame), words_cycle(inquiry, blockage));
    finding_blame(finding, RANK_ROOT, CAUSE_DEADLOCK, &blame);
    finding_doubt(finding, CAVEAT_INFERRED_LOCKS, is_inferred);
    finding_doubt(finding, CAVEAT_DEDUCED_OWNER, is_deduced);
    finding_doubt(finding, CAVEAT_SHARED_POINTER, trusts_pointer);
    finding_doubt(finding, CAVEAT_MAY_TIME_OUT, may_time_out);
    cite_waits(inquiry, finding, 0);
    if (!involves_loader(blockage))
        finding_advise(inquiry, finding, NULL, "For its authors: %s", cure_of_cycle(blockage));
    if (blame.module)
        advise_owner(inquiry, finding, blame.module, blame.frame);
    if (involves_loader(blockage))
        advise_dll_main(inquiry, finding);
}

static void report_owner_gone(struct inquiry *inquiry, const struct blockage *blockage) {
    const struct wait *wait = &blockage->waits.items[0];
    struct finding *finding =
        finding_add(inquiry, "lock-owner-gone", SEVERITY_ERROR,
                    "%s is stuck for good: it waits for %s, and the thread that holds it has "
                    "ended. The evidence does not show who ended that thread.",
                    words_program(inquiry),
                    is_for_loader(wait) ? "Windows' loader lock" : words_resource(inquiry, &wait->resource));
    finding_propose(finding, RANK_ROOT, CAUSE_DEADLOCK, NULL, blockage->inferred ? CAVEAT_INFERRED_LOCKS : CAVEAT_NONE);
    cite_waits(inquiry, finding, 0);
    finding_cite(inquiry, finding, 0, "There is no %s any more.", words_thread(inquiry, wait->resource.owner));
    finding_advise(inquiry, finding,
                   words(inquiry, "appverif -enable Locks DangerousAPIs -for \"%s\"", program_for_command(inquiry)),
                   "Look for TerminateThread, or a return or exception that skips an unlock. Application Verifier "
                   "stops the program where it happens:");
}

static void report_initialiser(struct inquiry *inquiry, const struct blockage *blockage) {
    const struct wait *wait = &blockage->waits.items[0];
    struct blame blame = blame_initialiser(wait->stack);

    struct finding *finding =
        finding_add(inquiry, "wait-in-dllmain", SEVERITY_ERROR,
                    "%s is probably deadlocked: %s waits for something while it is being loaded or unloaded, and "
                    "holds Windows' loader lock meanwhile.",
                    words_program(inquiry), blame.module ? blame.module->name : "a DLL");
    finding_blame(finding, RANK_MECHANISM, CAUSE_DEADLOCK, &blame);
    finding_doubt(finding, CAVEAT_ONE_MOMENT, true);
    const struct frame *place = blame.frame ? blame.frame : &wait->stack->frames.items[0];
    finding_cite(inquiry, finding, place->line, "The wait is at %s, on %s, under the DLL's initialisation.",
                 words_frame(inquiry, place), words_thread(inquiry, wait->thread));
    cite_waits(inquiry, finding, 1);
    finding_cite(inquiry, finding, 0, "While that lock is held, no thread can start or end, and no DLL can load.");
    if (blame.module)
        advise_owner(inquiry, finding, blame.module, blame.frame);
    advise_dll_main(inquiry, finding);
}

/* Two snapshots say more, and rule_watched reports them. */
static void report_contention(struct inquiry *inquiry, const struct blockage *blockage) {
    (void)blockage;
    if (watch_activity(&inquiry->incident->watch) != WATCH_UNSAMPLED)
        return;
    struct finding *finding =
        finding_add(inquiry, "lock-wait", SEVERITY_WARNING,
                    "%s is waiting for a lock: %s One snapshot cannot show whether that will last.",
                    words_program(inquiry), words_chain(inquiry, "is"));
    finding_propose(finding, RANK_LOCATION, CAUSE_UNKNOWN, NULL, CAVEAT_UNEXPLAINED);
    explain_chain(inquiry, finding);
    advise_hang_dump(inquiry, finding);
}

void rule_blockage(struct inquiry *inquiry) {
    static void (*const reports[])(struct inquiry *, const struct blockage *) = {
        [BLOCKAGE_CONTENDED] = report_contention,
        [BLOCKAGE_OWNER_GONE] = report_owner_gone,
        [BLOCKAGE_DLL_INIT] = report_initialiser,
        [BLOCKAGE_CYCLE] = report_cycle,
    };
    const struct blockage *blockage = &inquiry->incident->blockage;
    if (blockage->kind > BLOCKAGE_CHAIN && blockage->waits.count)
        reports[blockage->kind](inquiry, blockage);
}
