#include "rules/hang/wait_words.h"

#include "base/path.h"
#include "rules/words.h"

#include <inttypes.h>
#include <string.h>

enum {
    WAITS_CITED = 4
};

/* What is waited for: with a name, which follows, and without. */
static const char *const nouns[RESOURCE_KIND_COUNT][2] = {
    [RESOURCE_CRITICAL_SECTION] = {"the lock", "a lock"},
    [RESOURCE_LOADER_LOCK] = {NULL, "the loader lock"},
    [RESOURCE_SRW_LOCK] = {"the SRW lock", "an SRW lock"},
    [RESOURCE_MUTEX] = {"the mutex", "a mutex"},
    [RESOURCE_KERNEL_MUTEX] = {"the mutex", "a mutex"},
    [RESOURCE_MONITOR] = {"the monitor of", "a .NET monitor"},
    [RESOURCE_GIL] = {NULL, "Python's GIL"},
    [RESOURCE_CONDITION] = {"the condition variable", "a condition variable"},
    [RESOURCE_EVENT] = {"the event", "an event"},
    [RESOURCE_SEMAPHORE] = {"the semaphore", "a semaphore"},
    [RESOURCE_OBJECT] = {"the handle", "a signal of unknown kind"},
    [RESOURCE_THREAD] = {"the end of the thread", "the end of another thread"},
    [RESOURCE_PROCESS] = {"the end of the process", "the end of another process"},
    [RESOURCE_MESSAGE] = {"an answer from the window", "a window's answer to a message"},
    [RESOURCE_CALL] = {NULL, "the answer to a COM or RPC call"},
    [RESOURCE_READ] = {"data to read from", "data to read"},
    [RESOURCE_WRITE] = {"room to write to", "room to write"},
    [RESOURCE_DIALOG] = {NULL, "the user to answer a dialog box"},
    [RESOURCE_TIMER] = {NULL, "time to pass"},
    [RESOURCE_WORK] = {NULL, "a message or other work"},
};

const char *words_resource(const struct inquiry *inquiry, const struct resource *resource) {
    const char *noun = nouns[resource->kind][0];
    bool is_variable = resource->name && !strstr(resource->name, "+0x");
    const char *label = is_variable ? words(inquiry, " (`%s`)", resource->name) : "";
    if (resource->kind == RESOURCE_THREAD && resource->owner.known)
        return words(inquiry, "%s%s to end", words_thread(inquiry, resource->owner), label);
    if (resource->kind == RESOURCE_PROCESS && resource->process.known)
        return words(inquiry, "process %" PRIu64 "%s to end", resource->process.value, label);
    if (noun && is_variable)
        return words(inquiry, "%s `%s`", noun, resource->name);
    if (noun && resource->object_name)
        return words(inquiry, "%s %s", noun, words_quote(inquiry, path_name(resource->object_name)));
    bool is_in_memory = resource->kind <= RESOURCE_CONDITION && resource->kind != RESOURCE_KERNEL_MUTEX;
    if (noun && resource->name && is_in_memory)
        return words(inquiry, "%s at %s", noun, resource->name);
    if (noun && resource->address.known && is_in_memory)
        return words(inquiry, "%s%s at 0x%" PRIx64, noun, resource->kind == RESOURCE_MONITOR ? " the object" : "",
                     resource->address.value);
    if (noun && resource->address.known && resource->kind == RESOURCE_OBJECT)
        return words(inquiry, "%s 0x%" PRIx64, noun, resource->address.value);
    return nouns[resource->kind][1];
}

const char *words_own_place(const struct inquiry *inquiry, const struct stack *stack) {
    if (!stack || !stack->frames.count)
        return "";
    size_t own = stack_own_code(stack);
    own = own < stack->frames.count ? own : stack_first_caller(stack);
    return words(inquiry, " at %s", words_frame(inquiry, &stack->frames.items[own < stack->frames.count ? own : 0]));
}

static const char *words_owner(const struct inquiry *inquiry, const struct wait *wait) {
    const struct resource *resource = &wait->resource;
    const char *process =
        resource->process.known ? words(inquiry, " of process %" PRIu64, resource->process.value) : "";
    if (resource->kind == RESOURCE_THREAD || resource->kind == RESOURCE_PROCESS)
        return resource->is_deduced ? ", which is deduced: no other thread runs the program's code" : "";
    if (!resource->owner.known && resource->process.known)
        return words(inquiry, ", from process %" PRIu64, resource->process.value);
    if (!resource->owner.known)
        return inquiry->incident->blockage.kind == BLOCKAGE_CYCLE ? ", which another of them holds" : "";
    const char *owner =
        optional_is(wait->thread, resource->owner.value) ? "it" : words_thread(inquiry, resource->owner);
    if (!resource_is_lock(resource->kind))
        return words(inquiry, ", which %s%s must give", owner, process);
    if (resource->trusts_pointer)
        return words(inquiry, ", which %s holds unless the pointer to it has changed since (deduced from its code)",
                     owner);
    if (!resource->taken_at.address.known)
        return words(inquiry, ", which %s%s holds%s", owner, process, resource->is_deduced ? " (deduced)" : "");
    return words(inquiry, ", which %s took at %s and holds%s", owner, words_frame(inquiry, &resource->taken_at),
                 resource->is_deduced ? " (deduced from its code)" : "");
}

/* Two objects can go by one name, each in its own thread. */
static bool shares_name(const struct blockage *blockage, const struct resource *resource) {
    for (size_t i = 0; resource->name && i < blockage->waits.count; i++) {
        const struct resource *other = &blockage->waits.items[i].resource;
        if (other->name && other->address.value != resource->address.value && strcmp(other->name, resource->name) == 0)
            return true;
    }
    return false;
}

void cite_waits(struct inquiry *inquiry, struct finding *finding, size_t first) {
    const struct blockage *blockage = &inquiry->incident->blockage;
    for (size_t i = first; i < blockage->waits.count && i < WAITS_CITED; i++) {
        const struct wait *wait = &blockage->waits.items[i];
        const struct resource *resource = &wait->resource;
        uint32_t line = wait->stack && wait->stack->frames.count ? wait->stack->frames.items[0].line : 0;
        finding_cite(inquiry, finding, resource->line ? resource->line : line, "%s waits%s%s for %s%s%s.",
                     words_capital(inquiry, words_thread(inquiry, wait->thread)), words_own_place(inquiry, wait->stack),
                     wait->limit == WAIT_TIMED && resource->kind != RESOURCE_TIMER ? ", with a time limit," : "",
                     words_resource(inquiry, resource),
                     shares_name(blockage, resource) ? words(inquiry, " (0x%" PRIx64 ")", resource->address.value) : "",
                     words_owner(inquiry, wait));
    }
    if (blockage->waits.count > WAITS_CITED)
        finding_cite(inquiry, finding, 0, "%zu more threads wait too.", blockage->waits.count - WAITS_CITED);
}
