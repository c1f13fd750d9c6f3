/* Waits that end at one thread, which may yet go on. */
#include "rules/hang/wait_words.h"

#include "rules/words.h"

enum {
    OTHERS_CITED = 2
};

static bool lacks_owner(const struct wait *wait) {
    enum resource_kind kind = wait->resource.kind;
    return !wait->resource.owner.known && !wait->is_idle && kind != RESOURCE_GIL && wait->limit != WAIT_TIMED &&
           (resource_is_lock(kind) || kind == RESOURCE_MESSAGE || kind == RESOURCE_CALL);
}

bool chain_may_hide_deadlock(const struct incident *incident) {
    for (size_t i = 0; i < incident->threads.count; i++)
        if (incident->threads.items[i].wait && lacks_owner(incident->threads.items[i].wait))
            return true;
    return false;
}

static const struct stack *end_stack(const struct incident *incident) {
    const struct optional end = incident->blockage.end;
    const struct thread *thread = end.known ? incident_find_thread(incident, end.value) : NULL;
    return optional_is(incident->thread, end.value) || !end.known ? &incident->stack : thread ? &thread->stack : NULL;
}

static bool has_time_limit(const struct blockage *blockage) {
    for (size_t i = 0; i < blockage->waits.count; i++)
        if (blockage->waits.items[i].limit == WAIT_TIMED)
            return true;
    return false;
}

const char *words_chain(const struct inquiry *inquiry, const char *does) {
    const struct blockage *blockage = &inquiry->incident->blockage;
    const struct wait *last = blockage_last_wait(blockage);
    const char *thread = words_thread(inquiry, blockage->end);
    const struct stack *stack = last ? last->stack : end_stack(inquiry->incident);
    const char *place = words_own_place(inquiry, stack);
    size_t behind = blockage->waits.count - (last != NULL);
    const struct wait *next = behind ? &blockage->waits.items[behind - 1] : NULL;
    const char *text = !last ? words(inquiry, "%s %s%s", thread, stack ? does : "has no stack here", place)
                       : last->resource.kind == RESOURCE_TIMER ? words(inquiry, "%s sleeps%s", thread, place)
                                                               : words(inquiry, "%s waits%s for %s", thread, place,
                                                                       words_resource(inquiry, &last->resource));
    for (size_t i = 0; last && last->resource.owner.known && !last->resource.process.known && i < behind; i++)
        if (blockage->waits.items[i].thread.value == last->resource.owner.value)
            return words(inquiry, "%s, and %s waits for it in turn. That is no deadlock only because one of them %s.",
                         text, words_thread(inquiry, last->resource.owner),
                         has_time_limit(blockage) ? "has a time limit" : "takes messages meanwhile");
    const char *doubt = last && lacks_owner(last)
                            ? words(inquiry, " The evidence does not show who %s, so this may be a deadlock.",
                                    resource_is_lock(last->resource.kind) ? "holds what it wants" : "must answer")
                            : "";
    if (next && resource_is_lock(next->resource.kind))
        return words(inquiry, "%s. It %s %s%s, which %s waits for.%s", text,
                     next->resource.trusts_pointer ? "may hold" : "holds", words_resource(inquiry, &next->resource),
                     next->resource.is_deduced ? " (deduced)" : "", words_thread(inquiry, next->thread), doubt);
    if (next && !*doubt)
        return words(inquiry, "%s. %s waits for it%s.", text,
                     words_capital(inquiry, words_thread(inquiry, next->thread)),
                     next->resource.kind == RESOURCE_THREAD ? " to end" : " to answer");
    return words(inquiry, "%s.%s", text, doubt);
}

static bool is_in_chain(const struct blockage *blockage, const struct thread *thread) {
    for (size_t i = 0; i < blockage->waits.count; i++)
        if (blockage->waits.items[i].thread.value == thread->id.value)
            return true;
    return optional_is(blockage->end, thread->id.value);
}

/* Those that are blocked come first, and idle ones are only counted. */
static void cite_others(struct inquiry *inquiry, struct finding *finding) {
    const struct incident *incident = inquiry->incident;
    size_t idle = 0;
    size_t cited = 0;
    for (int blocked = 1; blocked >= 0; blocked--) {
        for (size_t i = 0; i < incident->threads.count; i++) {
            const struct thread *thread = &incident->threads.items[i];
            const struct wait *wait = thread->wait;
            if ((wait && resource_is_lock(wait->resource.kind)) != blocked || is_in_chain(&incident->blockage, thread))
                continue;
            bool is_idle = wait ? wait->is_idle : stack_own_code(&thread->stack) == thread->stack.frames.count;
            idle += is_idle;
            if (!is_idle && cited++ < OTHERS_CITED)
                finding_cite(inquiry, finding, thread->line, "%s %s%s%s%s.",
                             words_capital(inquiry, words_thread(inquiry, thread->id)), wait ? "waits" : "is",
                             words_own_place(inquiry, &thread->stack), wait ? " for " : "",
                             wait ? words_resource(inquiry, &wait->resource) : "");
        }
    }
    if (cited > OTHERS_CITED)
        finding_cite(inquiry, finding, 0, "%zu more threads are at work or waiting: --verbose shows them.",
                     cited - OTHERS_CITED);
    if (idle)
        finding_cite(inquiry, finding, 0, "%zu other thread%s idle, waiting for work.", idle,
                     idle == 1 ? " is" : "s are");
}

static const char *advice_for(const struct inquiry *inquiry, const struct wait *last) {
    switch (last->resource.kind) {
    case RESOURCE_CONDITION:
        return "Find the code that should notify it, and why that has not run. A notification that comes before the "
               "wait is lost, unless the waiter tests its condition first.";
    case RESOURCE_EVENT:
    case RESOURCE_SEMAPHORE:
    case RESOURCE_OBJECT:
        return "Find the code that should signal it, and why that has not run. Nothing records who that is.";
    case RESOURCE_PROCESS:
        return "Look at that process. A child that writes to a pipe stops when the pipe is full, until its parent "
               "reads.";
    case RESOURCE_MESSAGE:
    case RESOURCE_CALL:
        return "Look at the thread that owns the window or the object: it answers only while it takes messages.";
    case RESOURCE_READ:
        return "Find who should send the data. A pipe ends only when every copy of its writing handle is closed.";
    case RESOURCE_WRITE:
        return "Find who should read the data: a pipe or a socket takes only so much.";
    case RESOURCE_DIALOG:
        return "Look for the dialog box. It may be behind other windows, or on a desktop that nobody sees.";
    case RESOURCE_TIMER:
        return "If it sleeps in a loop, look at what that loop waits for.";
    case RESOURCE_THREAD:
        return "Look at the other threads, which --verbose shows: it is not known which of them it waits for.";
    default:
        if (!resource_is_lock(last->resource.kind))
            return NULL;
        return inquiry->incident->from_dump && last->resource.address.known &&
                       last->resource.kind != RESOURCE_CRITICAL_SECTION
                   ? "The threads' code does not settle who holds it. Look for a return or an exception that skips an "
                     "unlock. "
                     "With "
                     "the program's binaries and symbols, more of its code can be followed."
                   : "Give inquest a full dump with the program's binaries, or the output of !locks or !syncblk, to "
                     "see "
                     "who holds it.";
    }
}

void explain_chain(struct inquiry *inquiry, struct finding *finding) {
    const struct blockage *blockage = &inquiry->incident->blockage;
    const struct wait *last = blockage_last_wait(blockage);
    cite_waits(inquiry, finding, 0);
    cite_others(inquiry, finding);
    const char *advice = last && !last->resource.owner.known ? advice_for(inquiry, last) : NULL;
    if (last && last->resource.process.known && last->resource.kind != RESOURCE_PROCESS)
        advice = "Look at that other process: inquest attach PID --hang-after 1 shows what holds it up.";
    if (blockage->kind == BLOCKAGE_CONTENDED && last && !resource_is_lock(last->resource.kind))
        finding_advise(inquiry, finding, NULL, "For its authors: release the lock before waiting.");
    if (advice)
        finding_advise(inquiry, finding, NULL, "%s", advice);
}
