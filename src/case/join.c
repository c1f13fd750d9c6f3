#include "case/join.h"

#include "base/ascii.h"
#include "case/compare.h"
#include "case/merge.h"
#include "case/tally.h"

enum {
    MOST_OPEN = 128, /* failures; then the older half are closed */
    FAILURES_SEARCHED = 8,
    NEAR_LINES = 6,
    SECONDS_TO_REPORT = 60, /* a handler may write its failure again, once it has walked the stack */
    SECONDS_PER_DAY = 86400,
    MOST_SOURCES = 8,
    MOST_PARTS = 2000, /* of one failure */
    MOST_LATE_PARTS = 8,
    MOST_ITEMS = 80000,
    MOST_SHARED_MODULES = 40000,
    MOST_MINOR = 200, /* of each sort */
    MOST_MINOR_ALIKE = 100,
    MOST_MENTIONS_ALIKE = 4,
    MOST_WAITING = 4 * MOST_MINOR, /* mentions, preambles, and at least as many contexts */
    LIKENESS_SLOTS = 4096,
};

/* What a log can hold endlessly before the failure that matters. */
enum minor_sort {
    MINOR_MENTION,
    MINOR_PREAMBLE,
    MINOR_FIRST_CHANCE,
    NOT_MINOR,
};

/* The observations that are taken for one failure so far, merged into the first. */
struct open_failure {
    struct observation *merged;
    size_t session;
    size_t parts;
    size_t late_parts;
    bool has_ended;                    /* the text has told of the end of its run */
    const char *reports[MOST_SOURCES]; /* the sources of those that are reports */
    size_t report_count;
};

/* A context, preamble or mention, which can be placed only once the failures around it are known. */
struct waiting {
    struct observation *observation;
    size_t session;
};

struct joiner {
    struct evidence *evidence;
    joiner_complete_fn complete;
    struct arena scratch; /* owns the joiner */
    struct case_tally tally;
    struct module_table table;
    struct open_failure failures[MOST_OPEN + MOST_MINOR];
    size_t failure_count;
    struct waiting waiting[MOST_WAITING];
    size_t waiting_count;
    size_t session;
    size_t items; /* in all that is open or waiting */
    size_t shared_modules;
    size_t parts_left_out;
    size_t minor_counts[NOT_MINOR];
    uint8_t alike_counts[LIKENESS_SLOTS];
};

struct joiner *joiner_create(struct evidence *evidence, joiner_complete_fn complete) {
    struct arena scratch = {0};
    struct joiner *joiner = ARENA_NEW(&scratch, struct joiner);
    if (joiner) {
        joiner->evidence = joiner->tally.evidence = evidence;
        joiner->complete = complete;
        joiner->scratch = scratch;
    }
    return joiner;
}

size_t joiner_room(const struct joiner *joiner) {
    return joiner->items < MOST_ITEMS ? MOST_ITEMS - joiner->items : 0;
}

static void discard(struct joiner *joiner, struct observation *observation) {
    struct arena arena = observation->arena;
    joiner->items -= observation->items;
    joiner->evidence->arena.failed |= arena.failed;
    arena_deinit(&arena);
}

static void note_report(struct open_failure *failure, const struct observation *observation) {
    if (observation->role == OBSERVATION_REPORT && failure->report_count < MOST_SOURCES)
        failure->reports[failure->report_count++] = observation->incident.source;
}

static void open_failure(struct joiner *joiner, struct observation *observation, size_t session) {
    struct open_failure *failure = &joiner->failures[joiner->failure_count++];
    *failure = (struct open_failure){.merged = observation, .session = session};
    note_report(failure, observation);
}

static void merge_into(struct joiner *joiner, struct open_failure *failure, struct observation *observation) {
    struct observation *merged = failure->merged;
    struct incident *into = &merged->incident;
    struct incident *from = &observation->incident;
    if (observation->role == OBSERVATION_REPORT && !failure->report_count)
        into->source = from->source;
    note_report(failure, observation);
    if (!merged->debugger_thread.known && (from->stack.frames.count || from->kind != INCIDENT_SNAPSHOT))
        merged->debugger_thread = observation->debugger_thread;
    if (observation->role == OBSERVATION_REPORT || observation->role == OBSERVATION_DETAIL) {
        merged->end = observation->end;
        into->last_line = from->last_line;
    }
    merge_incidents(&merged->arena, &joiner->table, into, from);
    for (size_t i = 0; i < observation->numbered.count; i++)
        ARRAY_APPEND(&merged->arena, &merged->numbered, observation->numbered.items[i]);
    merge_listing(into, observation);
}

/* Thousands of repeats must not crowd out the line that tells how it ended. */
static bool tells_more(const struct incident *known, const struct incident *part) {
    return (part->code.known && !known->code.known) || (part->fault.module && !known->fault.module) ||
           (part->thrown.type && !known->thrown.type) || (part->stack.frames.count && !known->stack.frames.count);
}

static void absorb(struct joiner *joiner, struct open_failure *failure, struct observation *observation) {
    if (failure->parts >= MOST_PARTS && failure->late_parts < MOST_LATE_PARTS &&
        tells_more(&failure->merged->incident, &observation->incident)) {
        failure->late_parts++;
    } else if (failure->parts++ >= MOST_PARTS) {
        joiner->parts_left_out++;
        if (failure->parts == MOST_PARTS + 1)
            evidence_note(joiner->evidence, "text-too-long",
                          "The text says more of one failure than is kept; the first part left out is on line %u.",
                          (unsigned)observation->incident.first_line);
        failure->merged->end = observation->end;
        discard(joiner, observation);
        return;
    }
    merge_into(joiner, failure, observation);
    failure->merged->items += observation->items;
    arena_adopt(&failure->merged->arena, &observation->arena);
}

static bool has_report_like(const struct open_failure *failure, const struct observation *observation) {
    for (size_t i = 0; observation->role == OBSERVATION_REPORT && i < failure->report_count; i++)
        if (strcmp(failure->reports[i], observation->incident.source) == 0)
            return true;
    return false;
}

/* Whoever switches threads in a debugger is still looking at the same failure. */
static bool is_other_thread(const struct open_failure *failure, const struct observation *observation) {
    struct optional first = failure->merged->debugger_thread;
    return observation->incident.kind == INCIDENT_SNAPSHOT && first.known && observation->debugger_thread.known &&
           first.value != observation->debugger_thread.value;
}

static void make_other_thread(struct observation *observation) {
    struct incident *incident = &observation->incident;
    if (incident->stack.frames.count)
        ARRAY_APPEND(&observation->arena, &incident->threads,
                     (struct thread){.stack = incident->stack, .line = incident->first_line});
    incident->stack = (struct stack){0};
    incident->exception.registers.valid = 0;
}

static bool of_one_tool(const struct incident *a, const struct incident *b) {
    return strncmp(a->source, b->source, strcspn(a->source, " ")) == 0;
}

static bool is_numbered_stack(const struct observation *observation) {
    const struct incident *incident = &observation->incident;
    return observation->debugger_thread.known && incident->stack.frames.count > 1 && !incident->kernel_mode;
}

/* A report id holds however far apart the records lie:
 *
 *     09:15  Event 1000  atlas.exe  Report Id 21a9...
 *     09:16  Event 1000  atlas.exe  Report Id 77c0...
 *     11:40  Event 1001  atlas.exe  Report Id 21a9...    the first crash, when the PC was online again
 */
static bool join_by_report_id(struct joiner *joiner, struct observation *observation) {
    const struct incident *incident = &observation->incident;
    for (size_t i = joiner->failure_count; incident->report_id && i-- > 0;) {
        struct open_failure *failure = &joiner->failures[i];
        bool is_second = has_report_like(failure, observation);
        if (!compare_same_report(&failure->merged->incident, incident) || (is_second && !observation->is_reissued))
            continue;
        if (is_second)
            discard(joiner, observation);
        else
            absorb(joiner, failure, observation);
        return true;
    }
    if (!observation->is_reissued || !case_tally_has_report(&joiner->tally, incident))
        return false;
    discard(joiner, observation);
    return true;
}

static bool stamps_differ(struct stamp a, struct stamp b) {
    uint64_t apart =
        a.seconds.value > b.seconds.value ? a.seconds.value - b.seconds.value : b.seconds.value - a.seconds.value;
    return a.seconds.known && b.seconds.known &&
           (a.day == b.day ? apart >= SECONDS_TO_REPORT : apart <= SECONDS_PER_DAY - SECONDS_TO_REPORT);
}

/* People quote one failure twice, so the same words again are another only at another time, or in another run. */
static bool happened_again(const struct open_failure *failure, const struct observation *observation) {
    const struct observation *first = failure->merged;
    return observation->incident.kind != INCIDENT_SNAPSHOT && first->incident.kind != INCIDENT_SNAPSHOT &&
           strcmp(first->incident.source, observation->incident.source) == 0 &&
           (failure->has_ended || stamps_differ(first->stamp, observation->stamp));
}

static bool try_joining(struct joiner *joiner, struct open_failure *failure, struct observation *observation,
                        bool is_latest) {
    bool same_session = failure->session == joiner->session;
    bool is_neighbour = is_latest && same_session;
    const struct incident *known = &failure->merged->incident;
    const struct incident *incident = &observation->incident;
    bool is_close = is_neighbour && (known->kernel_mode || !compare_moments_differ(known, incident));
    if (has_report_like(failure, observation) || happened_again(failure, observation) ||
        !(is_close || compare_linked(known, incident, same_session)) || compare_failures_differ(known, incident))
        return false;
    bool stacks_differ = compare_stacks_differ(known, incident);
    bool lacks_fault = compare_stack_lacks_fault(known, incident);
    bool is_near = is_neighbour && observation->start <= failure->merged->end + NEAR_LINES;
    bool was_elsewhere = observation->at_fault && known->has_exception && !known->fault.address.known &&
                         !known->fault.module && of_one_tool(known, incident) && !failure->report_count;
    if (is_neighbour && is_other_thread(failure, observation) && (stacks_differ || lacks_fault))
        make_other_thread(observation);
    else if (is_neighbour && was_elsewhere && (stacks_differ || lacks_fault))
        make_other_thread(failure->merged);
    else if (stacks_differ || (lacks_fault && !is_near))
        return false;
    absorb(joiner, failure, observation);
    return true;
}

/* A process id and a code name one failure, also among many that were logged at once. */
static bool join_by_process_id(struct joiner *joiner, struct observation *observation) {
    const struct incident *incident = &observation->incident;
    bool is_identified = observation->role == OBSERVATION_REPORT && incident->process_id.known;
    for (size_t i = joiner->failure_count; is_identified && i-- > 0;)
        if (optional_is(joiner->failures[i].merged->incident.process_id, incident->process_id.value))
            return try_joining(joiner, &joiner->failures[i], observation, i + 1 == joiner->failure_count);
    return false;
}

/* Without an identity, an account joins the last failure of its system unless they differ, and an earlier one only if
 * something links them. */
static void place_account(struct joiner *joiner, struct observation *observation) {
    if (is_numbered_stack(observation))
        ARRAY_APPEND(&observation->arena, &observation->numbered,
                     (struct numbered_thread){.number = observation->debugger_thread.value,
                                              .stack = observation->incident.stack});
    if (join_by_report_id(joiner, observation) || join_by_process_id(joiner, observation))
        return;
    bool is_latest = true;
    for (size_t back = 1; back <= joiner->failure_count && back <= FAILURES_SEARCHED; back++) {
        struct open_failure *failure = &joiner->failures[joiner->failure_count - back];
        if (try_joining(joiner, failure, observation, is_latest))
            return;
        is_latest &= failure->merged->incident.os != observation->incident.os;
    }
    open_failure(joiner, observation, joiner->session);
}

static size_t distance_between(const struct observation *a, const struct observation *b) {
    return a->start > b->end ? a->start - b->end : b->start > a->end ? b->start - a->end : 0;
}

/* Lower is better; SIZE_MAX is no fit. Context prefers what came before it; a mention, a failure with its code. */
static size_t misfit(const struct open_failure *failure, struct waiting waiting) {
    const size_t second_choice = SIZE_MAX / 2;
    const struct incident *known = &failure->merged->incident;
    const struct incident *incident = &waiting.observation->incident;
    size_t distance = distance_between(failure->merged, waiting.observation);
    if (waiting.observation->role == OBSERVATION_CONTEXT) {
        if (failure->session != waiting.session || compare_failures_differ(known, incident))
            return SIZE_MAX;
        return failure->merged->start <= waiting.observation->start ? distance : second_choice + distance;
    }
    if (optionals_differ(known->code, incident->code))
        return optional_is(known->thrown.hresult, incident->code.value) ? distance : SIZE_MAX;
    if (compare_failures_differ(known, incident))
        return SIZE_MAX;
    if (known->code.known)
        return distance;
    /* A code says that something crashed, not that any of many idle threads did. */
    return known->kind == INCIDENT_SNAPSHOT && (known->has_all_threads || known->locks.count)
               ? SIZE_MAX
               : second_choice + distance;
}

static bool place_nearest(struct joiner *joiner, struct waiting waiting) {
    struct open_failure *best = NULL;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < joiner->failure_count; i++) {
        if (distance_between(joiner->failures[i].merged, waiting.observation) >= least)
            continue;
        size_t score = misfit(&joiner->failures[i], waiting);
        if (score < least) {
            least = score;
            best = &joiner->failures[i];
        }
    }
    if (best)
        absorb(joiner, best, waiting.observation);
    return best != NULL;
}

/* With the first `count` failures. The last come first, as they are the likeliest to have ended the program. */
static void share_preamble(struct joiner *joiner, struct waiting waiting, size_t count) {
    struct observation *preamble = waiting.observation;
    for (size_t i = count; i-- > 0 && joiner->shared_modules < MOST_SHARED_MODULES;) {
        struct open_failure *failure = &joiner->failures[i];
        struct incident *incident = &failure->merged->incident;
        if (failure->session == waiting.session && failure->merged->end > preamble->start &&
            of_one_tool(incident, &preamble->incident) && !compare_processes_differ(incident, &preamble->incident)) {
            joiner->shared_modules += 1 + incident->modules.count / 16 + preamble->incident.modules.count;
            merge_into(joiner, failure, preamble);
        }
    }
}

static bool tells_something(const struct incident *incident) {
    return incident->kind != INCIDENT_SNAPSHOT || incident->code.known || incident->stack.frames.count ||
           incident->raw_stack.frames.count || incident->threads.count || incident->locks.count ||
           incident->handle_events.count || incident->records.load_faults.count || incident->stated.summary ||
           incident->outlived;
}

static void close_failures(struct joiner *joiner, size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct observation *merged = joiner->failures[i].merged;
        struct incident *incident = &merged->incident;
        bool is_told = tells_something(incident);
        incident->is_fragment = !joiner->failures[i].report_count;
        if (is_told)
            joiner->complete(&merged->arena, merged);
        size_t items = merged->items > incident->modules.count ? merged->items : incident->modules.count;
        if (is_told && case_tally_add(&joiner->tally, incident, items)) {
            joiner->items -= merged->items;
            arena_adopt(&joiner->evidence->arena, &merged->arena);
        } else {
            discard(joiner, merged);
        }
    }
    joiner->failure_count -= count;
    memmove(joiner->failures, joiner->failures + count, joiner->failure_count * sizeof *joiner->failures);
}

/* Closes the older half of the failures, and places what lies among them. */
static void make_room(struct joiner *joiner) {
    size_t closed = joiner->failure_count / 2;
    size_t boundary = closed ? joiner->failures[closed].merged->start : 0;
    size_t kept = 0;
    joiner->shared_modules = 0;
    for (size_t i = 0; i < joiner->waiting_count; i++) {
        struct waiting waiting = joiner->waiting[i];
        enum observation_role role = waiting.observation->role;
        bool is_due = waiting.observation->start < boundary ||
                      (role == OBSERVATION_CONTEXT && i - kept < joiner->waiting_count / 4);
        if (role == OBSERVATION_PREAMBLE)
            share_preamble(joiner, waiting, closed);
        else if (is_due && place_nearest(joiner, waiting))
            continue;
        if (is_due && role == OBSERVATION_CONTEXT)
            discard(joiner, waiting.observation);
        else
            joiner->waiting[kept++] = waiting;
    }
    joiner->waiting_count = kept;
    close_failures(joiner, closed);
}

static enum minor_sort sort_of(const struct observation *observation) {
    if (observation->role == OBSERVATION_MENTION)
        return MINOR_MENTION;
    if (observation->role == OBSERVATION_PREAMBLE)
        return MINOR_PREAMBLE;
    return observation->incident.exception.first_chance ? MINOR_FIRST_CHANCE : NOT_MINOR;
}

/* Repeats may use half of a sort's room, so that they cannot crowd out something different. */
static bool is_worth_keeping(struct joiner *joiner, const struct observation *observation) {
    const struct incident *incident = &observation->incident;
    enum minor_sort sort = sort_of(observation);
    if (sort == NOT_MINOR)
        return true;
    uint64_t likeness = hash_word(case_likeness(incident), sort);
    if (incident->modules.count)
        likeness = hash_text(likeness, incident->modules.items[incident->modules.count - 1]->name);
    uint8_t *alike = &joiner->alike_counts[likeness % LIKENESS_SLOTS];
    if (*alike >= (sort == MINOR_MENTION ? MOST_MENTIONS_ALIKE : MOST_MINOR_ALIKE) ||
        joiner->minor_counts[sort] >= (*alike ? MOST_MINOR / 2 : MOST_MINOR) ||
        (sort == MINOR_PREAMBLE && joiner->items > MOST_ITEMS / 2))
        return false;
    ++*alike;
    joiner->minor_counts[sort]++;
    return true;
}

/* A language's exception, where nothing says that it was the end. */
static bool may_be_logged(const struct incident *incident) {
    static const char *const ends[] = {"*unhandled*", "*uncaught*", "*fatal*", "*terminat*", "*crash*", NULL};
    return incident->thrown.type && !incident->code.known && !ascii_matches_any(incident->words, ends);
}

/* Whether that was news. */
static bool end_run(struct joiner *joiner, const struct observation *ending) {
    bool is_news = joiner->failure_count && !joiner->failures[joiner->failure_count - 1].has_ended;
    for (size_t i = joiner->failure_count; i-- > 0 && !joiner->failures[i].has_ended;) {
        struct open_failure *failure = &joiner->failures[i];
        struct incident *incident = &failure->merged->incident;
        bool is_of_run = failure->merged->end + ending->clean_lines.value >= ending->start;
        failure->has_ended = true;
        if (ending->clean_lines.known && incident->kind == INCIDENT_CRASH && failure->session == joiner->session &&
            !failure->report_count && (incident->exception.first_chance || (is_of_run && may_be_logged(incident)))) {
            incident->kind = INCIDENT_SNAPSHOT;
            incident->outlived = ending->incident.first_line;
        }
    }
    return is_news;
}

enum joining joiner_add(struct joiner *joiner, struct observation *observation) {
    joiner->items += observation->items;
    if (observation->role == OBSERVATION_ENDING) {
        bool is_news = end_run(joiner, observation);
        discard(joiner, observation);
        return is_news ? JOINING_KEPT : JOINING_NOTHING_NEW;
    }
    if (!is_worth_keeping(joiner, observation)) {
        discard(joiner, observation);
        return JOINING_SURPLUS;
    }
    size_t left_out = joiner->parts_left_out;
    joiner->session += observation->starts_session;
    if (observation->role == OBSERVATION_PREAMBLE)
        arena_adopt(&joiner->evidence->arena, &observation->arena);
    if (observation->role == OBSERVATION_REPORT || observation->role == OBSERVATION_DETAIL)
        place_account(joiner, observation); /* which may free it */
    else
        joiner->waiting[joiner->waiting_count++] = (struct waiting){observation, joiner->session};
    bool is_kept = joiner->parts_left_out == left_out;
    if (joiner->failure_count == MOST_OPEN || joiner->waiting_count == MOST_WAITING || joiner->items > MOST_ITEMS / 2)
        make_room(joiner);
    return is_kept ? JOINING_KEPT : JOINING_NOTHING_NEW;
}

static bool was_closed_with_code(const struct evidence *evidence, struct optional code) {
    for (size_t i = 0; code.known && i < evidence->incidents.count; i++)
        if (optional_is(evidence->incidents.items[i]->code, code.value))
            return true;
    return false;
}

void joiner_finish(struct joiner *joiner) {
    if (!joiner)
        return;
    joiner->shared_modules = 0;
    for (size_t i = 0; i < joiner->waiting_count; i++) {
        struct waiting waiting = joiner->waiting[i];
        struct observation *observation = waiting.observation;
        if (observation->role == OBSERVATION_PREAMBLE)
            share_preamble(joiner, waiting, joiner->failure_count);
        else if (place_nearest(joiner, waiting))
            continue;
        else if (observation->role == OBSERVATION_MENTION &&
                 !was_closed_with_code(joiner->evidence, observation->incident.code))
            open_failure(joiner, observation, waiting.session);
        else
            discard(joiner, observation);
    }
    close_failures(joiner, joiner->failure_count);
    case_tally_finish(&joiner->tally);
    struct arena scratch = joiner->scratch;
    arena_deinit(&scratch);
}
