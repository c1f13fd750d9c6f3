/* Each function's calls take and release locks, directly or through a small function such as a guard's constructor.
 * A lock is held where every path has taken it. A release of something unknown may be of any. A lock that is
 * found through a pointer which the code has overwritten since is not known. */
#include "flow/held.h"

#include "knowledge/knowledge.h"

enum {
    MOST_LOCKS = 64, /* in one function, which is a bit for each */
    UNKNOWN_LOCK = 0,
    DEEPEST_WRAPPER = 7,
    LARGEST_WRAPPER = 1024, /* bytes */
    STEPS = 6000000,
    STEPS_OF_A_STACK = 400000,
};

struct effect {
    const struct term *lock;
    const struct wait_function *by;
    const struct operation *call;
};

/* What a call does: first the releases, then the takes. */
struct effects {
    ARRAY(struct effect) releases;
    ARRAY(struct effect) takes;
    bool never_returns;
    unsigned cut_at; /* of a summary that lacks its deepest callees: the depth that it was made at. Else 0 */
};

struct step {
    struct effects effects;
    uint64_t takes;
    uint64_t releases;
    uint64_t surely; /* held before it */
    uint64_t maybe;
    bool is_reached;
};

struct analysis {
    struct held_search *search;
    struct activation *it;
    struct step *steps;
    struct effect locks[MOST_LOCKS];
    struct optional values[MOST_LOCKS];
    size_t lock_count;
    bool is_cut;
};

void held_search_start(struct held_search *search, struct process *process) {
    *search = (struct held_search){.trace = {.process = process, .budget = STEPS}, .stores = {.trace = &search->trace}};
}

void held_search_deinit(struct held_search *search) {
    trace_deinit(&search->trace);
}

static bool takes_lock(const struct wait_function *function) {
    return function->action == ACTION_TAKES ||
           (function->kind == RESOURCE_OBJECT && function->timeout != NO_ARGUMENT && function->count == NO_ARGUMENT);
}

/* UNKNOWN_LOCK for one that the function does not take. */
static size_t lock_number(struct analysis *analysis, struct effect effect, bool adds) {
    struct optional value = term_value(analysis->it, effect.lock);
    for (size_t i = 1; effect.lock && i < analysis->lock_count; i++)
        if (terms_are_equal(analysis->locks[i].lock, effect.lock) ||
            (value.known && optional_is(analysis->values[i], value.value)))
            return i;
    if (!adds || !effect.lock || analysis->lock_count == MOST_LOCKS)
        return UNKNOWN_LOCK;
    analysis->locks[analysis->lock_count] = effect;
    analysis->values[analysis->lock_count] = value;
    return analysis->lock_count++;
}

/* Whether a release that matches no lock of the function's is of another for certain. A wrapper's caller decides. */
static bool is_another(struct analysis *analysis, const struct term *lock) {
    return lock && (analysis->it->frame ? term_value(analysis->it, lock).known : lock->kind != TERM_RESULT);
}

static void number_locks(struct analysis *analysis) {
    size_t count = analysis->it->function->operations.count;
    for (struct step *step = analysis->steps; step < analysis->steps + count; step++)
        for (size_t i = 0; i < step->effects.takes.count; i++)
            step->takes |= (uint64_t)1 << lock_number(analysis, step->effects.takes.items[i], true);
    for (struct step *step = analysis->steps; step < analysis->steps + count; step++) {
        for (size_t i = 0; i < step->effects.releases.count; i++) {
            struct effect release = step->effects.releases.items[i];
            size_t number = lock_number(analysis, release, false);
            step->releases |= number ? (uint64_t)1 << number : is_another(analysis, release.lock) ? 0 : UINT64_MAX;
        }
    }
}

static void propagate(struct analysis *analysis) {
    struct trace *trace = analysis->it->trace;
    ARRAY(const struct operation *) pending = {0};
    analysis->steps[0].is_reached = true;
    for (const struct operation *at = analysis->it->function->operations.items[0]; at && trace_spend(trace, 1);
         at = pending.count ? pending.items[--pending.count] : NULL) {
        const struct step *step = &analysis->steps[at->number];
        uint64_t surely = (step->surely & ~step->releases) | step->takes;
        uint64_t maybe = (step->maybe & ~step->releases) | step->takes;
        for (size_t i = 0; i < at->after.count && !step->effects.never_returns; i++) {
            struct step *next = &analysis->steps[at->after.items[i]->number];
            if (!next->is_reached || (next->surely & ~surely) || (maybe & ~next->maybe))
                ARRAY_APPEND(&trace->arena, &pending, at->after.items[i]);
            next->surely = next->is_reached ? next->surely & surely : surely;
            next->maybe |= maybe;
            next->is_reached = true;
        }
    }
}

/* Whether a release may be of a lock that the function did not take itself. */
static bool releases_callers_lock(struct analysis *analysis, const struct step *step, struct effect release) {
    size_t number = lock_number(analysis, release, false);
    return step->is_reached &&
           (number ? !(step->maybe >> number & 1) : !step->maybe || is_another(analysis, release.lock));
}

/* NOLINTBEGIN(misc-no-recursion): DEEPEST_WRAPPER bounds it */
static const struct effects *effects_of_callee(struct held_search *search, uint64_t entry, unsigned depth);

static void find_effects(struct analysis *analysis, const struct operation *call, unsigned depth) {
    struct activation *it = analysis->it;
    struct arena *arena = &it->trace->arena;
    struct effects *effects = &analysis->steps[call->number].effects;
    const char *name = trace_spend(it->trace, 50) ? term_callee(it, call) : NULL;
    const struct wait_function *known = knowledge_wait_function(name);
    effects->never_returns = (knowledge_function_roles(name) & (ROLE_THROW | ROLE_ABORT)) != 0;
    if (known && known->object != NO_ARGUMENT) {
        struct term parameter = term_of_parameter(it->function->word, known->object, false);
        if (takes_lock(known))
            ARRAY_APPEND(arena, &effects->takes, (struct effect){term_in_caller(it, call, &parameter), known, call});
        else if (known->action == ACTION_RELEASES)
            ARRAY_APPEND(arena, &effects->releases, (struct effect){term_in_caller(it, call, &parameter), known, call});
        return;
    }
    const struct effects *inner =
        call->target.known && !effects->never_returns && (!known || resource_is_lock(known->kind))
            ? effects_of_callee(analysis->search, call->target.value, depth + 1)
            : NULL;
    analysis->is_cut |= inner && inner->cut_at;
    for (size_t i = 0; inner && i < inner->releases.count; i++)
        ARRAY_APPEND(arena, &effects->releases,
                     (struct effect){term_in_caller(it, call, inner->releases.items[i].lock),
                                     inner->releases.items[i].by, call});
    for (size_t i = 0; inner && i < inner->takes.count; i++)
        ARRAY_APPEND(
            arena, &effects->takes,
            (struct effect){term_in_caller(it, call, inner->takes.items[i].lock), inner->takes.items[i].by, call});
}

/* False if the answer would be incomplete. */
static bool analyse(struct analysis *analysis, unsigned depth) {
    struct activation *it = analysis->it;
    size_t count = it->function->operations.count;
    analysis->lock_count = 1;
    analysis->steps = count ? arena_alloc_array(&it->trace->arena, count, sizeof *analysis->steps) : NULL;
    if (!analysis->steps)
        return false;
    for (size_t i = 0; i < count; i++)
        if (operation_is_call(it->function->operations.items[i]))
            find_effects(analysis, it->function->operations.items[i], depth);
    number_locks(analysis);
    propagate(analysis);
    return trace_spend(it->trace, 1) && trace_spend(&analysis->search->trace, count);
}

static void summarise(struct analysis *analysis, struct effects *summary) {
    const struct function *function = analysis->it->function;
    struct arena *arena = &analysis->it->trace->arena;
    uint64_t surely = UINT64_MAX;
    bool returns = false;
    for (size_t i = 0; i < function->operations.count; i++) {
        const struct operation *operation = function->operations.items[i];
        const struct step *step = &analysis->steps[i];
        for (size_t j = 0; j < step->effects.releases.count && summary->releases.count < MOST_LOCKS; j++)
            if (releases_callers_lock(analysis, step, step->effects.releases.items[j]))
                ARRAY_APPEND(arena, &summary->releases, step->effects.releases.items[j]);
        if (step->is_reached && !step->effects.never_returns &&
            (operation->flow == FLOW_RETURN || (operation->flow == FLOW_JUMP && !operation->after.count))) {
            surely &= (step->surely & ~step->releases) | step->takes;
            returns = true;
        }
    }
    for (size_t i = 1; returns && i < analysis->lock_count; i++)
        if (surely >> i & 1)
            ARRAY_APPEND(arena, &summary->takes, analysis->locks[i]);
}

/* A function that is large, or the system's, is taken to release what it takes. */
static const struct effects *effects_of_callee(struct held_search *search, uint64_t entry, unsigned depth) {
    struct trace *trace = &search->trace;
    struct effects *summary = hash_map_lookup(&search->callees, hash_word(0, entry), NULL, NULL);
    struct module *module = incident_module_at(trace->process->incident, entry);
    if ((summary && summary->cut_at <= depth) || !module || module_is_messenger(module) || !trace_spend(trace, 50))
        return summary;
    if (!summary && !hash_map_insert(&search->callees, &trace->arena, hash_word(0, entry),
                                     summary = ARENA_NEW(&trace->arena, struct effects)))
        return NULL;
    *summary = (struct effects){.cut_at = depth > DEEPEST_WRAPPER ? depth : 0};
    struct symbol symbol = {.size = 0};
    if (summary->cut_at || (process_function_at(trace->process, module, entry - module->base.value, &symbol) &&
                            symbol.size > LARGEST_WRAPPER))
        return summary;
    struct activation callee = {.trace = trace,
                                .function = function_decode(trace->process, &trace->arena, entry, entry)};
    struct analysis *analysis = ARENA_NEW(&trace->arena, struct analysis);
    if (!analysis || !callee.function || !trace_spend(trace, 20 * callee.function->operations.count) ||
        callee.function->is_unclear || callee.function->operations.count > LARGEST_WRAPPER / 2)
        return summary;
    analysis->search = search;
    analysis->it = &callee;
    if (analyse(analysis, depth))
        summarise(analysis, summary);
    summary->cut_at = analysis->is_cut ? depth : 0;
    return summary;
}
/* NOLINTEND(misc-no-recursion) */

static void release(struct held_locks *held, struct optional address) {
    size_t kept = 0;
    for (size_t i = 0; address.known && i < held->list.count; i++)
        if (held->list.items[i].address != address.value)
            held->list.items[kept++] = held->list.items[i];
    held->list.count = kept;
}

/* The last of a lock's takes that can have run, by their order in the code. */
static const struct effect *latest_take(struct analysis *analysis, size_t number, const bool *earlier) {
    const struct effect *latest = &analysis->locks[number];
    uint64_t now = analysis->it->now->address;
    for (size_t i = 0; i < analysis->it->function->operations.count; i++) {
        const struct step *step = &analysis->steps[i];
        for (size_t j = 0; earlier[i] && (step->takes >> number & 1) && j < step->effects.takes.count; j++) {
            const struct effect *take = &step->effects.takes.items[j];
            if ((!earlier[latest->call->number] || now - take->call->address - 1 < now - latest->call->address - 1) &&
                lock_number(analysis, *take, false) == number)
                latest = take;
        }
    }
    return latest;
}

/* Whether the frame has stored to those places since it last took one of `locks`, or with none, since its entry. */
static bool is_stale(struct analysis *analysis, const struct rereads *rereads, uint64_t locks) {
    struct activation *it = analysis->it;
    size_t count = it->function->operations.count;
    if (!rereads->count)
        return false;
    bool *seen = trace_spend(it->trace, count / 4 + 1) ? arena_alloc(&it->trace->arena, count) : NULL;
    ARRAY(const struct operation *) pending = {0};
    for (const struct operation *at = it->now; seen && at; at = pending.count ? pending.items[--pending.count] : NULL) {
        for (size_t i = 0; i < at->before.count; i++) {
            const struct operation *earlier = at->before.items[i];
            if (seen[earlier->number] || (analysis->steps[earlier->number].takes & locks))
                continue;
            seen[earlier->number] = true;
            if (stores_overwrite(&analysis->search->stores, it, earlier, rereads))
                return true;
            ARRAY_APPEND(&it->trace->arena, &pending, earlier);
        }
    }
    return !seen;
}

/* `is_innermost` where no frame further in says how far its call has come. */
static void add_frame(struct analysis *analysis, struct held_locks *held, bool is_innermost) {
    struct activation *it = analysis->it;
    const bool *earlier = analyse(analysis, 0) ? trace_reach(it, it->now, true) : NULL;
    if (!earlier) {
        held->list.count = 0;
        return;
    }
    const struct step *now = &analysis->steps[it->now->number];
    for (const struct step *step = analysis->steps; step < analysis->steps + it->function->operations.count; step++)
        for (size_t i = 0; i < step->effects.releases.count; i++)
            if ((step == now ? is_innermost : earlier[step - analysis->steps]) &&
                releases_callers_lock(analysis, step, step->effects.releases.items[i]))
                release(held, term_value(it, step->effects.releases.items[i].lock));
    size_t kept = 0;
    for (size_t i = 0; i < held->list.count; i++)
        if (!is_stale(analysis, &held->list.items[i].rereads, 0))
            held->list.items[kept++] = held->list.items[i];
    held->list.count = kept;
    uint64_t surely = now->surely & ~(is_innermost ? now->releases : 0);
    for (size_t i = 1; i < analysis->lock_count; i++) {
        if (!(surely >> i & 1) || !analysis->values[i].known)
            continue;
        struct rereads rereads = term_rereads(it, analysis->locks[i].lock);
        if (is_stale(analysis, &rereads, (uint64_t)1 << i))
            continue;
        const struct effect *take = latest_take(analysis, i, earlier);
        bool is_handle = take->by->traits & WAITING_HANDLE;
        ARRAY_APPEND(&analysis->search->trace.arena, &held->list,
                     (struct held_lock){analysis->values[i].value & (is_handle ? UINT32_MAX : UINT64_MAX),
                                        take->by->kind, (take->by->traits & WAITING_SHARED) != 0, take->call->address,
                                        rereads});
    }
}

struct held_locks held_locks_of(struct held_search *search, const struct stack *stack, size_t first) {
    struct held_locks held = {0};
    struct trace trace;
    struct stack part = stack_part(stack, first, stack->frames.count - first);
    trace_start(&trace, search->trace.process, &part);
    for (size_t index = trace.count; index-- > 0 && search->trace.budget;) {
        const struct frame *frame = trace.activations[index].frame;
        if (module_is_messenger(frame->module))
            continue;
        struct analysis analysis = {search, trace_activation(&trace, index), .steps = NULL};
        if (analysis.it)
            add_frame(&analysis, &held, !index);
    }
    if (!trace_spend(&search->trace,
                     STEPS_OF_A_STACK - (trace.budget < STEPS_OF_A_STACK ? trace.budget : STEPS_OF_A_STACK)))
        held.list.count = 0;
    trace_deinit(&trace);
    return held;
}

bool held_is_released(struct activation *it, const struct term *handle) {
    struct term parameter = term_of_parameter(it->function->word, 0, false);
    for (size_t i = 0; handle && i < it->function->operations.count; i++) {
        const struct operation *call = it->function->operations.items[i];
        const struct wait_function *known = operation_is_call(call) && trace_spend(it->trace, 50)
                                                ? knowledge_wait_function(term_callee(it, call))
                                                : NULL;
        if (known && known->kind == RESOURCE_KERNEL_MUTEX && known->action == ACTION_RELEASES &&
            terms_are_equal(term_in_caller(it, call, &parameter), handle))
            return true;
    }
    return false;
}
