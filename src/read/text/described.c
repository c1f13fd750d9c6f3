/* Reads a report by its description: a header, and then fields, threads, frames and modules in any order. */
#include "read/text/described.h"

#include "base/utf.h"
#include "codes/codes.h"
#include "knowledge/base.h"
#include "read/records/event.h"
#include "read/text/general_frame.h"
#include "read/text/pattern.h"

enum {
    USUAL_GAP = 12,
    LINES_NEAR = 8,
    LONGEST_MESSAGE = 600,
    LINES_TO_CHAIN = 24, /* a message can have many */
    LONGEST_CHAIN = 16,
};

/* In the order of their words in knowledge/dialect.c. */
enum described_role {
    ROLE_IS_DETAIL,
    ROLE_IS_REPORT,
    ROLE_IS_CONTEXT,
    ROLE_IS_REASON,
    ROLE_IS_LAST_RESORT,
};
static const enum observation_role roles[] = {OBSERVATION_DETAIL, OBSERVATION_REPORT, OBSERVATION_CONTEXT,
                                              OBSERVATION_DETAIL, OBSERVATION_DETAIL};
static const enum incident_kind kinds[] = {
    INCIDENT_CRASH,           INCIDENT_HANG,           INCIDENT_LOAD_FAILURE,   INCIDENT_BUGCHECK,
    INCIDENT_SERVICE_FAILURE, INCIDENT_HARDWARE_ERROR, INCIDENT_DEVICE_FAILURE, INCIDENT_SNAPSHOT};

struct described {
    struct dialect dialect; /* first, so that the one being tried leads here */
    struct dialect_description description;
};

struct reading {
    struct text *text;
    const struct dialect_description *description;
    struct incident *incident;
    struct stack stack;
    struct optional thread;
    uint32_t thread_line;
    bool in_other_thread;
    bool is_closed; /* the stack has ended, and no heading has opened another */
};

/* A logger's prefix may be part of the format. */
static bool fits(const struct reading *reading, enum dialect_key key, int distance, struct captures *captures) {
    const struct line *line = text_line(reading->text, distance);
    const char *patterns = reading->description->keys[key];
    return line && patterns &&
           (pattern_match(patterns, line->text, captures) ||
            (line->stamp != line->text && key != DIALECT_FRAMES && pattern_match(patterns, line->stamp, captures)));
}

static const char *copy(const struct reading *reading, struct span span) {
    if (span.length <= LONGEST_MESSAGE)
        return span_copy(reading->text->arena, span);
    span.length = utf8_boundary(span.start, LONGEST_MESSAGE);
    return arena_printf(reading->text->arena, "%.*s...", (int)span.length, span.start);
}

static void set_code(const struct reading *reading, uint64_t code, uint32_t line) {
    struct incident *incident = reading->incident;
    if (incident->kind == INCIDENT_CRASH)
        text_set_exception(reading->text, code, line);
    else
        incident->code = optional_of(code);
    incident->exception.line = line;
}

static struct frame frame_of(const struct reading *reading, const struct captures *captures, uint32_t line) {
    const struct span *texts = captures->texts;
    struct site site = {0};
    if (texts[CAPTURE_SITE].length)
        (void)general_frame(copy(reading, texts[CAPTURE_SITE]), &site);
    if (texts[CAPTURE_MODULE].length && general_is_name(texts[CAPTURE_MODULE]))
        site.module = texts[CAPTURE_MODULE];
    if (texts[CAPTURE_FUNCTION].length && *texts[CAPTURE_FUNCTION].start != '?')
        site.function = texts[CAPTURE_FUNCTION];
    if (texts[CAPTURE_FILE].length) {
        site.file = texts[CAPTURE_FILE];
        site.source_line = captures->numbers[CAPTURE_LINE].value;
    }
    site.address = captures->numbers[CAPTURE_ADDRESS].known ? captures->numbers[CAPTURE_ADDRESS] : site.address;
    site.offset = captures->numbers[CAPTURE_OFFSET].known ? captures->numbers[CAPTURE_OFFSET] : site.offset;
    return site_frame(reading->text, &site, line);
}

static void take_fault(const struct reading *reading, const struct captures *captures, uint32_t line) {
    struct fault *fault = &reading->incident->fault;
    struct frame place = frame_of(reading, captures, line);
    if (place.module && !fault->module) {
        fault->module = place.module;
        fault->offset = place.offset;
        fault->line = line;
    }
    fault->address = fault->address.known ? fault->address : place.address;
    fault->offset = fault->offset.known ? fault->offset : place.offset;
    if (captures->texts[CAPTURE_ACCESS].length)
        set_fault_access(fault, copy(reading, captures->texts[CAPTURE_ACCESS]));
    if (captures->texts[CAPTURE_CODE].length &&
        memchr(captures->texts[CAPTURE_CODE].start, '_', captures->texts[CAPTURE_CODE].length))
        set_fault_access(fault, copy(reading, captures->texts[CAPTURE_CODE]));
    if (captures->numbers[CAPTURE_TARGET].known)
        fault->target = captures->numbers[CAPTURE_TARGET];
}

static void take_words(const struct reading *reading, const struct captures *captures, uint32_t line) {
    struct incident *incident = reading->incident;
    struct assertion *assertion = &incident->assertion;
    const struct span *texts = captures->texts;
    const char *message = copy(reading, texts[CAPTURE_MESSAGE]);
    if (texts[CAPTURE_TYPE].length)
        incident->thrown = (struct thrown){
            .type = copy(reading, texts[CAPTURE_TYPE]), .is_logged = incident->thrown.is_logged, .line = line};
    if (message)
        *(incident->thrown.type ? &incident->thrown.message
          : assertion->kind     ? &assertion->message
                                : &incident->stated.message) = message;
    if (texts[CAPTURE_EXPRESSION].length)
        assertion->expression = copy(reading, texts[CAPTURE_EXPRESSION]);
    if (texts[CAPTURE_FILE].length)
        assertion->file = copy(reading, texts[CAPTURE_FILE]);
    if (texts[CAPTURE_FUNCTION].length)
        assertion->function = copy(reading, texts[CAPTURE_FUNCTION]);
    if (captures->numbers[CAPTURE_LINE].known)
        assertion->source_line = (uint32_t)captures->numbers[CAPTURE_LINE].value;
    if (general_is_name(texts[CAPTURE_CULPRIT]))
        incident->stated.culprit = copy(reading, texts[CAPTURE_CULPRIT]);
    if (texts[CAPTURE_COMPONENT].length)
        incident->records.hardware.component = copy(reading, texts[CAPTURE_COMPONENT]);
}

static void take_facts(const struct reading *reading, const struct captures *captures) {
    struct text *text = reading->text;
    struct incident *incident = reading->incident;
    const struct optional *numbers = captures->numbers;
    uint32_t line = text_number(text, 0);
    if (numbers[CAPTURE_CODE].known && !incident->code.known)
        set_code(reading, numbers[CAPTURE_CODE].value, line);
    if (numbers[CAPTURE_STOP].known)
        set_bugcheck(incident, numbers[CAPTURE_STOP], line);
    for (size_t i = 0; i < captures->parameter_count; i++) {
        if (incident->kind == INCIDENT_BUGCHECK)
            incident->records.bugcheck.parameters[i] = optional_of(captures->parameters[i]);
        else if (incident->exception.parameter_count < EXCEPTION_MOST_PARAMETERS)
            incident->exception.parameters[incident->exception.parameter_count++] = captures->parameters[i];
    }
    if (numbers[CAPTURE_PID].known)
        incident->process_id = optional_nonzero(numbers[CAPTURE_PID].value);
    /* Some dialogs call a DLL the program. */
    struct span process = captures->texts[CAPTURE_PROCESS];
    if (reading->text->observation.role == OBSERVATION_CONTEXT && !span_ends_with(process, ".exe"))
        process.length = 0;
    if (general_is_name(process) && (span_ends_with(process, ".exe") || !span_is_module_file(process)))
        text_set_process(text, process, line);
    else if (general_is_name(process))
        incident->fault = (struct fault){.module = text_module(text, process, line), .line = line};
    take_fault(reading, captures, line);
    take_words(reading, captures, line);
}

static void take_module(const struct reading *reading, const struct captures *captures) {
    struct module *module =
        general_is_name(captures->texts[CAPTURE_MODULE])
            ? text_module(reading->text, captures->texts[CAPTURE_MODULE], text_number(reading->text, 0))
            : NULL;
    struct optional base = captures->numbers[CAPTURE_BASE];
    uint64_t end = captures->numbers[CAPTURE_END].value;
    if (!module)
        return;
    module->base = base;
    module->size = base.known && end > base.value ? end - base.value : 0;
    if (captures->texts[CAPTURE_VERSION].length)
        module->version = version_parse(captures->texts[CAPTURE_VERSION].start);
}

static void close_stack(struct reading *reading) {
    struct stack *stack = &reading->stack;
    if (!stack->frames.count)
        return;
    if (dialect_word(reading->description, DIALECT_ORDER))
        stack_reverse(stack);
    struct thread *thread =
        reading->in_other_thread ? text_add_thread(reading->text, reading->thread, reading->thread_line) : NULL;
    if (thread)
        thread->stack = *stack;
    else if (!reading->in_other_thread && !reading->incident->stack.frames.count)
        reading->incident->stack = *stack;
    *stack = (struct stack){0};
    reading->is_closed = true;
}

static void open_thread(struct reading *reading, const struct captures *captures) {
    close_stack(reading);
    reading->is_closed = false;
    reading->in_other_thread = !general_marks_failing_thread(text_at(reading->text, 0));
    reading->thread =
        captures->numbers[CAPTURE_HEX].known ? captures->numbers[CAPTURE_HEX] : captures->numbers[CAPTURE_NUMBER];
    reading->thread_line = text_number(reading->text, 0);
    if (!reading->in_other_thread && !reading->incident->thread.known)
        reading->incident->thread = reading->thread;
}

static void take_frame(struct reading *reading, const struct captures *captures) {
    struct captures unused;
    if (!reading->in_other_thread && fits(reading, DIALECT_HANDLERS, 0, &unused))
        reading->stack.frames.count = 0;
    struct frame frame = frame_of(reading, captures, text_number(reading->text, 0));
    frame.runtime = (enum runtime)dialect_word(reading->description, DIALECT_RUNTIME);
    text_add_frame(reading->text, &reading->stack, frame);
}

static void complete_frame(struct reading *reading, const struct captures *captures) {
    struct frame *frame = &reading->stack.frames.items[reading->stack.frames.count - 1];
    if (captures->texts[CAPTURE_FILE].length) {
        frame->file = copy(reading, captures->texts[CAPTURE_FILE]);
        frame->source_line = (uint32_t)captures->numbers[CAPTURE_LINE].value;
    } else if (captures->texts[CAPTURE_MODULE].length) {
        frame->module = frame_of(reading, captures, frame->line).module;
    } else {
        frame->guessed = true;
    }
}

static bool is_frame(const struct reading *reading, int distance, struct captures *captures) {
    if (reading->is_closed || !fits(reading, DIALECT_FRAMES, distance, captures))
        return false;
    /* A pattern that is only {site} leaves it to the general reader to tell a frame. */
    const struct span *site = &captures->texts[CAPTURE_SITE];
    return site->start != text_at(reading->text, distance) || general_frame_shape(site->start) > FRAME_NONE;
}

/* What the line is to this report; DIALECT_KEY_COUNT if nothing. */
static enum dialect_key classify(const struct reading *reading, int distance, struct captures *captures) {
    static const enum dialect_key order[] = {DIALECT_SKIP, DIALECT_THREAD, DIALECT_FIELDS, DIALECT_MODULES};
    if (reading->stack.frames.count && fits(reading, DIALECT_SOURCE, distance, captures))
        return DIALECT_SOURCE;
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (fits(reading, order[i], distance, captures))
            return order[i];
    if (is_frame(reading, distance, captures))
        return DIALECT_FRAMES;
    if (fits(reading, DIALECT_CHAIN, distance, captures))
        return DIALECT_HEADER;
    if (fits(reading, DIALECT_END, distance, captures))
        return DIALECT_END;
    return fits(reading, DIALECT_HEADER, distance, captures) ? DIALECT_HEADER : DIALECT_KEY_COUNT;
}

/* Lines that are nothing to it are passed only on the way to one that is. Among frames they end the stack, unless the
 * dialect has a gap of its own. */
static void take_body(struct reading *reading) {
    const char *own_gap = reading->description->keys[DIALECT_GAP];
    uint64_t gap = own_gap ? knowledge_parse_code(own_gap).value : USUAL_GAP;
    struct captures captures;
    for (int distance = 0; (uint64_t)distance <= gap && text_at(reading->text, distance);) {
        enum dialect_key key = classify(reading, distance, &captures);
        if (key == DIALECT_HEADER)
            return;
        if (key == DIALECT_KEY_COUNT) {
            if (!own_gap)
                close_stack(reading);
            distance++;
            continue;
        }
        text_advance(reading->text, distance);
        distance = 0;
        if (key == DIALECT_THREAD)
            open_thread(reading, &captures);
        else if (key == DIALECT_FRAMES || key == DIALECT_SOURCE)
            (key == DIALECT_FRAMES ? take_frame : complete_frame)(reading, &captures);
        else if (key != DIALECT_SKIP)
            (key == DIALECT_MODULES ? take_module : take_facts)(reading, &captures);
        text_advance(reading->text, 1);
        if (key == DIALECT_END)
            return;
    }
}

/* How many lines lie before the header of an exception that followed from the one just read; 0 if none did. */
static int lines_to_successor(const struct reading *reading) {
    struct captures captures;
    for (int distance = 0; reading->description->keys[DIALECT_CHAIN] && distance < LINES_TO_CHAIN; distance++) {
        if (fits(reading, DIALECT_CHAIN, distance, &captures))
            return distance + 1;
        if (!text_at(reading->text, distance) || fits(reading, DIALECT_HEADER, distance, &captures))
            break;
    }
    return 0;
}

/* The last exception is the one that nothing caught, and those before it lie inside it. Where the text breaks off
 * before the last one's type, the one before it is all that is known. */
static void take_chain(struct reading *reading) {
    struct incident *incident = reading->incident;
    struct thrown earlier[LONGEST_CHAIN];
    size_t count = 0;
    for (int lines; (lines = lines_to_successor(reading));) {
        struct thrown handled = incident->thrown;
        handled.stack = incident->stack;
        incident->thrown = (struct thrown){0};
        incident->stack = (struct stack){0};
        reading->is_closed = false;
        struct captures captures;
        text_advance(reading->text, lines);
        text_advance(reading->text, classify(reading, 0, &captures) == DIALECT_HEADER);
        take_body(reading);
        close_stack(reading);
        if (!incident->thrown.type) {
            incident->stack = handled.stack;
            incident->thrown = (struct thrown){true, handled.type, handled.message, .line = handled.line};
        } else if (handled.type && count < LONGEST_CHAIN) {
            earlier[count++] = handled;
        }
    }
    struct thrown last = incident->thrown;
    if (count)
        ARRAY_APPEND(reading->text->arena, &incident->thrown.chain, last);
    while (count)
        ARRAY_APPEND(reading->text->arena, &incident->thrown.chain, earlier[--count]);
}

static void begin(struct reading *reading) {
    const char *const *keys = reading->description->keys;
    int role = dialect_word(reading->description, DIALECT_ROLE);
    struct incident *incident = reading->incident = text_begin(
        reading->text, roles[role],
        role == ROLE_IS_CONTEXT ? INCIDENT_SNAPSHOT : kinds[dialect_word(reading->description, DIALECT_KIND)]);
    uint32_t line = text_number(reading->text, 0);
    incident->assertion = (struct assertion){.kind = keys[DIALECT_CHECK], .line = line};
    incident->stated = (struct stated_reason){.cause = (enum cause)dialect_word(reading->description, DIALECT_CAUSE),
                                              .summary = keys[DIALECT_SUMMARY],
                                              .advice = keys[DIALECT_ADVICE],
                                              .line = line};
    if (incident->stated.cause || incident->stated.summary)
        incident->stated.message = copy(reading, span_of(text_at(reading->text, 0)));
    struct optional hex = shape_hex_value(shape_hex(text_at(reading->text, 0), SIZE_MAX));
    if (role == ROLE_IS_REASON && hex.value >> 28 == 8 &&
        code_by_value(CODE_HRESULT, (uint32_t)hex.value, &(struct code){0}))
        set_code(reading, hex.value, line);
    incident->thrown.is_logged = role == ROLE_IS_LAST_RESORT;
    if (keys[DIALECT_CODE])
        set_code(reading, knowledge_parse_code(keys[DIALECT_CODE]).value, line);
    incident->records.hardware =
        (struct hardware_error){.is_corrected = ascii_equal(keys[DIALECT_CHECK], "corrected"), .line = line};
    if (incident->kind != INCIDENT_HARDWARE_ERROR)
        incident->records.hardware = (struct hardware_error){0};
    else
        incident->assertion.kind = NULL;
    event_set_time_from_header(reading->text);
}

static bool has_body(const char *const *keys) {
    bool has_any = false;
    for (size_t key = DIALECT_FIELDS; key <= DIALECT_END; key++)
        has_any |= keys[key] != NULL;
    return has_any;
}

static bool read_described(struct text *text) {
    struct reading reading = {text, &((const struct described *)text->dialect)->description, .incident = NULL};
    const char *const *keys = reading.description->keys;
    struct captures captures;
    if (fits(&reading, DIALECT_UNLESS, 0, &captures))
        return false;
    int lines = 1;
    if (!fits(&reading, DIALECT_HEADER, 0, &captures)) {
        if (fits(&reading, DIALECT_HEADER, 1, &captures) ||
            !pattern_match(keys[DIALECT_HEADER], text_passage(text, 0, ++lines), &captures))
            return false;
    }
    int near = keys[DIALECT_NEAR] ? lines : 0;
    struct captures other;
    while (near && near <= LINES_NEAR && !fits(&reading, DIALECT_NEAR, near, &other))
        near++;
    if (near > LINES_NEAR)
        return false;
    begin(&reading);
    bool starts_with_frame = fits(&reading, DIALECT_FRAMES, 0, &other) && !other.texts[CAPTURE_SITE].start;
    if (!starts_with_frame && fits(&reading, DIALECT_THREAD, 0, &other))
        open_thread(&reading, &other);
    if (!starts_with_frame)
        take_facts(&reading, &captures);
    /* A reason or a context can be part of another dialect's report. */
    if (((text->dialect->traits & DIALECT_READS_MESSAGES) || text->observation.role == OBSERVATION_CONTEXT) &&
        !has_body(keys))
        return true;
    text_advance(text, starts_with_frame ? 0 : lines);
    if (classify(&reading, 0, &captures) == DIALECT_KEY_COUNT && fits(&reading, DIALECT_THEN, 0, &captures)) {
        take_facts(&reading, &captures);
        text_advance(text, 1);
    }
    if (has_body(keys))
        take_body(&reading);
    close_stack(&reading);
    take_chain(&reading);
    return true;
}

const struct dialect *described_dialect(struct arena *arena, const struct dialect_description *description) {
    struct described *described = ARENA_NEW(arena, struct described);
    ARRAY(const char *) triggers = {0};
    const char *own = description->keys[DIALECT_TRIGGERS];
    for (const char *text = own ? own : description->keys[DIALECT_HEADER]; *text; text = next_in_run(text)) {
        size_t length = strlen(text);
        const char *literal = own ? text : pattern_longest_literal(text, &length);
        ARRAY_APPEND(arena, &triggers, arena_copy_n(arena, literal, length));
    }
    ARRAY_APPEND(arena, &triggers, NULL);
    if (arena->failed)
        return NULL;
    int role = dialect_word(description, DIALECT_ROLE);
    unsigned traits = role == ROLE_IS_REASON        ? DIALECT_READS_MESSAGES
                      : role == ROLE_IS_LAST_RESORT ? DIALECT_IS_LAST_RESORT | DIALECT_IS_GENERAL
                                                    : 0;
    *described =
        (struct described){{description->keys[DIALECT_NAME], triggers.items, read_described, traits}, *description};
    return &described->dialect;
}
