#include "read/text/text.h"

#include "case/join.h"
#include "case/merge.h"
#include "read/text/complete.h"
#include "read/text/dialects.h"
#include "read/text/general.h"
#include "read/text/general_frame.h"
#include "read/text/grammar.h"
#include "read/text/json_log.h"
#include "read/text/no_evidence.h"
#include "read/text/people.h"
#include "read/text/repeats.h"
#include "read/text/screen.h"
#include "read/text/surroundings.h"

enum {
    LONGEST_WORDS = 600,
    LINES_OF_WORDS = 4,
    LINES_OF_FIELDS = 12, /* which can make a report of a line that is only a mention without them */
    LONGEST_READ_TWICE = 256 * 1024,
};

struct text_reading {
    struct arena scratch; /* owns the reading */
    struct text text;
    const struct grammar *grammar;
    struct unread unread;
    bool has_lines;
    bool is_last_resort;
    struct repeats repeats;
    bool was_surplus; /* the last observation took no line, and was not kept */
    struct joiner *joiner;
    size_t passed; /* lines of earlier parts */
};

static void remember_repeat(struct text_reading *reading, struct lines_mark start) {
    struct text *text = &reading->text;
    size_t count = lines_mark(text->lines).current - start.current;
    reading->was_surplus = !count;
    if (!count || count > LINES_AHEAD)
        return;
    lines_return(text->lines, start);
    repeats_add(&reading->repeats, text->lines, count, count);
    text_advance(text, (int)count);
}

/* NULL if the lines are not the dialect's. */
static struct observation *observe(struct text_reading *reading, const struct dialect *dialect) {
    struct text *text = &reading->text;
    struct arena arena = {0};
    text->arena = &arena;
    text->dialect = dialect;
    text->items_left = joiner_room(reading->joiner);
    struct observation *observation = dialect->read(text) ? ARENA_NEW(&arena, struct observation) : NULL;
    text->arena = NULL;
    if (!observation) {
        text->evidence->arena.failed |= arena.failed;
        arena_deinit(&arena);
        return NULL;
    }
    *observation = text->observation;
    observation->arena = arena;
    observation->items = text->items;
    if (!observation->incident.source)
        observation->incident.source = dialect->source;
    return observation;
}

static void discard(struct text_reading *reading, struct observation *observation) {
    struct arena arena = observation->arena;
    reading->text.evidence->arena.failed |= arena.failed;
    arena_deinit(&arena);
}

/* A stack in a logger's own format can have lines that a debugger might have written. It then goes on after them, or
 * runs the other way round. */
static struct observation *read_further(struct text_reading *reading, struct observation *observation,
                                        struct lines_mark start) {
    struct text *text = &reading->text;
    struct lines_mark end = lines_mark(text->lines);
    bool goes_on = general_frame_shape(text_at(text, 0)) || general_frame_shape(text_at(text, 1)) == FRAME_STRONG;
    if (observation->debugger_thread.known || !observation->incident.stack.frames.count)
        return observation;
    lines_return(text->lines, start);
    bool is_reversed = general_stack_is_reversed(text, &observation->incident.stack);
    struct observation *general = goes_on || is_reversed ? observe(reading, &dialect_general_stack) : NULL;
    if (general && (is_reversed || (general->incident.stack.frames.count > observation->incident.stack.frames.count &&
                                    lines_mark(text->lines).current > end.current))) {
        discard(reading, observation);
        return general;
    }
    if (general)
        discard(reading, general);
    lines_return(text->lines, end);
    return observation;
}

static void set_line(uint32_t *line, void *number) {
    *line = *line ? *(uint32_t *)number : 0;
}

/* An exception's message can be a report itself: of a DLL that would not load, of a lack of memory, of a fault. */
static void read_message(struct text_reading *reading, struct observation *observation, const struct thrown *thrown) {
    struct text *text = &reading->text;
    struct incident *incident = &observation->incident;
    bool is_thrown = thrown->message != NULL;
    if (!(is_thrown || incident->assertion.message) || incident->records.load_faults.count || incident->stated.cause)
        return;
    const char *message =
        arena_printf(&observation->arena, "%s: %s", is_thrown && thrown->type ? thrown->type : "Error",
                     is_thrown ? thrown->message : incident->assertion.message);
    struct triggered triggered;
    struct lines *own_lines = text->lines;
    struct observation *inner = NULL;
    text->lines = NULL;
    triggers_find(&reading->grammar->triggers, message, NULL, &triggered);
    for (size_t i = 0; !inner && i < triggered.count; i++) {
        const struct dialect *dialect = reading->grammar->dialects.items[triggered.dialects[i]];
        if (!(dialect->traits & DIALECT_READS_MESSAGES))
            continue;
        if (!text->lines && !(text->lines = lines_create(slice_make(message, strlen(message)))))
            observation->arena.failed = true;
        inner = text->lines && text_at(text, 0) ? observe(reading, dialect) : NULL;
    }
    lines_destroy(text->lines);
    text->lines = own_lines;
    text->searched.line = NULL;
    if (!inner)
        return;
    incident_visit_lines(&inner->incident, set_line, &(uint32_t){is_thrown ? thrown->line : incident->assertion.line});
    merge_incidents(&observation->arena, &text->modules, incident, &inner->incident);
    struct arena arena = inner->arena;
    arena_adopt(&observation->arena, &arena);
}

/* What an exception followed from can be the reason for it. */
static void read_messages(struct text_reading *reading, struct observation *observation) {
    const struct thrown *thrown = &observation->incident.thrown;
    read_message(reading, observation, thrown);
    for (size_t i = 1; !thrown->root && i < thrown->chain.count; i++)
        read_message(reading, observation, &thrown->chain.items[i]);
}

/* Looks again at where an observation began. */
static void read_surroundings(struct text *text, struct observation *observation, struct lines_mark start) {
    struct incident *incident = &observation->incident;
    struct lines_mark end = lines_mark(text->lines);
    lines_return(text->lines, start);
    if (incident->kind == INCIDENT_SNAPSHOT && (incident->stack.frames.count || incident->threads.count))
        incident->prose = surroundings_prose(text);
    if (incident->kind == INCIDENT_CRASH && observation->role != OBSERVATION_REPORT)
        incident->outlived = surroundings_handling(text);
    if (incident->kind != INCIDENT_SNAPSHOT) {
        observation->stamp = surroundings_stamp(text);
        int before = text_at(text, -1) ? -1 : 0;
        struct span words = span_of(text_passage(text, before, LINES_OF_WORDS - before));
        words.length = words.length < LONGEST_WORDS ? words.length : LONGEST_WORDS;
        incident->words = span_copy(&observation->arena, words);
    }
    lines_return(text->lines, end);
}

/* Whether it made an observation. */
static bool try_dialect(struct text_reading *reading, const struct dialect *dialect) {
    struct text *text = &reading->text;
    struct lines_mark mark = lines_mark(text->lines);
    size_t start = lines_passed(text->lines);
    uint32_t first_line = text_number(text, 0);
    struct observation *observation = observe(reading, dialect);
    if (!observation)
        return false;
    if (dialect->traits & DIALECT_YIELDS)
        observation = read_further(reading, observation, mark);
    observation->start = reading->passed + start;
    observation->end = reading->passed + lines_passed(text->lines);
    struct incident *incident = &observation->incident;
    if (!incident->first_line)
        incident->first_line = first_line;
    if (!incident->last_line)
        incident->last_line = lines_mark(text->lines).current > mark.current ? text_number(text, -1) : first_line;
    if (observation->role != OBSERVATION_CONTEXT && observation->role != OBSERVATION_PREAMBLE &&
        observation->role != OBSERVATION_ENDING)
        read_surroundings(text, observation, mark);
    read_messages(reading, observation);
    if (incident->kind != INCIDENT_CRASH)
        incident->outlived = 0;
    else if (incident->outlived)
        incident->kind = INCIDENT_SNAPSHOT;
    reading->was_surplus = false;
    enum joining joining = joiner_add(reading->joiner, observation);
    lines_settle(text->lines, joining == JOINING_KEPT);
    if (joining == JOINING_SURPLUS)
        remember_repeat(reading, mark);
    return true;
}

static bool is_format(const void *grammar, const char *start) {
    const struct grammar *known = grammar;
    struct triggered triggered;
    triggers_find(&known->triggers, start, NULL, &triggered);
    for (size_t i = 0; i < triggered.count; i++)
        if (!(known->dialects.items[triggered.dialects[i]]->traits & DIALECT_IS_GENERAL))
            return true;
    return false;
}

static void read_line(struct text_reading *reading) {
    struct text *text = &reading->text;
    size_t start = lines_passed(text->lines);
    struct triggered triggered;
    triggers_find(&reading->grammar->triggers, lines_at(text->lines, 0)->text, text->lines, &triggered);
    if (!triggered.count || surroundings_is_title(text)) {
        lines_advance(text->lines);
        return;
    }
    const struct repeat *repeat = repeats_find(&reading->repeats, text->lines);
    if (repeat)
        text_advance(text, repeat->line_count);
    size_t observed = 0;
    for (size_t i = 0; i < triggered.count && lines_passed(text->lines) == start; i++) {
        const struct dialect *dialect = reading->grammar->dialects.items[triggered.dialects[i]];
        if ((!observed || dialect != &dialect_general_fault) &&
            !(dialect->traits & DIALECT_IS_LAST_RESORT) != reading->is_last_resort)
            observed += try_dialect(reading, dialect);
    }
    if (lines_passed(text->lines) == start) {
        if (observed == 1 && reading->was_surplus)
            repeats_add(&reading->repeats, text->lines, 1, LINES_OF_FIELDS);
        unread_consider(&reading->unread, text);
        lines_advance(text->lines);
    }
}

static void complete(struct arena *arena, struct observation *merged) {
    complete_numbered_threads(arena, merged);
    complete_incident(arena, &merged->incident);
}

static void forget_line(uint32_t *line, void *unused) {
    (void)unused;
    *line = 0;
}

static void complete_without_lines(struct arena *arena, struct observation *merged) {
    complete(arena, merged);
    incident_visit_lines(&merged->incident, forget_line, NULL);
}

struct text_reading *text_reading_start(struct evidence *evidence, bool has_lines) {
    struct arena scratch = {0};
    struct text_reading *reading = ARENA_NEW(&scratch, struct text_reading);
    if (reading && grammar_prepare(evidence->grammar))
        reading->joiner = joiner_create(evidence, has_lines ? complete : complete_without_lines);
    if (!reading || !reading->joiner) {
        evidence->arena.failed = true;
        arena_deinit(&scratch);
        return NULL;
    }
    reading->text.evidence = evidence;
    reading->grammar = evidence->grammar;
    reading->has_lines = has_lines;
    reading->scratch = scratch;
    return reading;
}

void text_reading_add(struct text_reading *reading, struct slice bytes) {
    struct arena *lasting = &reading->text.evidence->arena;
    struct lines *lines = reading->text.lines = lines_create(bytes);
    lasting->failed |= !lines;
    if (lines && reading->has_lines)
        lines_learn_prefixes(lines, is_format, reading->grammar);
    if (lines && !reading->passed)
        reading->text.evidence->is_event_log = surroundings_open_event_log(&reading->text);
    struct screen screen = {0};
    if (lines && !reading->is_last_resort)
        screen = screen_text(lasting, reading->text.evidence, lines, bytes.size);
    while (!lasting->failed && lines_at(lines, 0)) {
        screen_pass_quiet(&screen, lines);
        read_line(reading);
    }
    reading->passed += lines ? lines_passed(lines) : 0;
    reading->text.searched.line = NULL;
    lines_destroy(lines);
}

void text_reading_finish(struct text_reading *reading) {
    struct evidence *evidence = reading->text.evidence;
    struct arena scratch = reading->scratch;
    joiner_finish(reading->joiner);
    if (reading->has_lines)
        unread_finish(&reading->unread, evidence);
    arena_deinit(&scratch);
    for (size_t i = 0; i < evidence->incidents.count; i++)
        if (evidence->incidents.items[i]->wow64)
            evidence_note(evidence, "wow64-view",
                          "This is the 64-bit side of a 32-bit program, which shows only Windows' own code. In the "
                          "debugger, run !wow64exts.sw and then ~*k, and paste that.");
}

void text_read_once(struct evidence *evidence, struct slice bytes, bool is_last_resort) {
    struct text_reading *reading = text_reading_start(evidence, true);
    if (!reading)
        return;
    reading->is_last_resort = is_last_resort;
    text_reading_add(reading, bytes);
    text_reading_finish(reading);
}

static void read_text(struct evidence *evidence, struct slice bytes) {
    struct arena scratch = {0};
    struct buffer messages = {0};
    struct slice text = json_log_unwrap(&scratch, bytes, &messages) ? slice_make(messages.data, messages.size) : bytes;
    text_read_once(evidence, text, false);
    if (!evidence->incidents.count && !evidence->error.id && text.size <= LONGEST_READ_TWICE)
        text_read_once(evidence, text, true);
    evidence->arena.failed |= scratch.failed || messages.failed;
    buffer_deinit(&messages);
    arena_deinit(&scratch);
    if (evidence->incidents.count)
        people_read(evidence, bytes);
    else
        no_evidence_explain(evidence, bytes);
}

const struct reader text_reader = {"text", decode_is_text, read_text};
