/* The reader of reports that no dialect claims. It knows what all of them share: a code with a place beside it, and a
 * run of frames. It takes nothing from a list of modules, or from prose. */
#include "read/text/general.h"

#include "read/records/bare_code.h"
#include "read/records/event.h"
#include "read/text/dialects.h"
#include "read/text/general_frame.h"
#include "read/text/grammar.h"

#include "knowledge/knowledge.h"
#include "model/failure.h"

enum {
    FEWEST_WITHOUT_HEADING = 3,
    LINES_TO_HEADING = 3,
    LONGEST_LABEL = 32,
    LONGEST_HEADING = 512,
    FIELD_LINES = 8,
    MOST_LINES_BETWEEN = 2,
};

/* Stacks. */

static bool is_thread_heading(const char *line) {
    const char *start = line + strspn(line, "=-#*[ ");
    return (scan(start, "thread %w", NULL) || scan(start, "Current thread") || scan(start, "Crashed thread") ||
            scan(start, "Crashing thread") || scan(start, "Faulting thread")) &&
           strlen(line) < LONGEST_HEADING;
}

static bool is_stack_heading(const char *line) {
    static const char *const words[] = {
        "call stack", "callstack", "calltrace", "call trace", "stack trace", "stacktrace", "backtrace",
        "back trace", "traceback", "stack:",    "frames:",    "stack dump",  NULL};
    return strlen(line) < 4 * (size_t)LONGEST_LABEL && shape_phrase(line, words);
}

static bool says_reversed(const char *line) {
    static const char *const words[] = {"call last",       "recent last",  "innermost last",
                                        "outermost first", "oldest first", NULL};
    return shape_phrase(line, words) != NULL;
}

struct heading {
    bool is_present;
    bool is_other_thread;
    bool is_failing_thread;
    bool is_reversed;
    struct optional thread;
};

static struct optional thread_number(const char *number) {
    struct optional id = {0};
    bool is_hex = number && (scan(number, "0x") || scan_hex_digits(number) > ascii_count_digits(number));
    id.known = scan(number, is_hex ? "%x" : "%d", &id.value) != NULL;
    return id;
}

static struct heading find_heading(struct text *text) {
    struct heading heading = {0};
    for (int distance = -1; distance >= -LINES_TO_HEADING && text_at(text, distance); distance--) {
        const char *line = text_at(text, distance);
        if (general_frame_shape(line) == FRAME_STRONG)
            break;
        heading.is_present |= is_stack_heading(line);
        heading.is_reversed |= says_reversed(line);
        if (!is_thread_heading(line))
            continue;
        heading.is_present = true;
        heading.is_failing_thread = general_marks_failing_thread(line);
        heading.is_other_thread = !heading.is_failing_thread;
        heading.thread = thread_number(strpbrk(line, "0123456789"));
        break;
    }
    return heading;
}

/* The distance of the next frame. A few other lines may stand before it, such as a symbol engine's complaints, or
 * registers; but then it must go on with the numbers, or be plainly a frame and under no heading. -1 if there is none.
 */
static int next_frame(struct text *text, int from, struct optional number, bool may_descend, enum frame_shape *shape) {
    for (int distance = from; distance <= from + MOST_LINES_BETWEEN && text_at(text, distance); distance++) {
        const char *line = text_at(text, distance);
        *shape = general_frame_shape(line);
        struct optional own = general_frame_number(line);
        if (*shape && own.known && number.known)
            return own.value > number.value || (may_descend && own.value + 1 == number.value) ||
                           (own.value == number.value && own.value)
                       ? distance
                       : -1;
        if (*shape > (distance > from ? FRAME_WEAK : FRAME_NONE) && own.known == number.known)
            return distance;
        if (!*shape &&
            (is_thread_heading(line) || is_stack_heading(line) || span_ends_with(span_of(line), ":") || *line == '}'))
            break;
    }
    return -1;
}

static bool starts_stack(struct text *text, struct heading heading, enum frame_shape shape) {
    size_t strong = shape == FRAME_STRONG;
    size_t count = 1;
    for (int distance = 0; shape && count < 2 * (size_t)FEWEST_WITHOUT_HEADING; count++) {
        distance =
            next_frame(text, distance + 1, general_frame_number(text_at(text, distance)), heading.is_reversed, &shape);
        if (distance < 0)
            break;
        strong += shape == FRAME_STRONG;
    }
    return heading.is_present ? strong || count > 1 : strong >= FEWEST_WITHOUT_HEADING;
}

static bool runs_outwards_in(const struct stack *stack) {
    role_set first = knowledge_function_roles(stack->frames.items[0].function);
    role_set last = knowledge_function_roles(stack->frames.items[stack->frames.count - 1].function);
    return (first & ROLE_THREAD_START) && !(last & (ROLE_THREAD_START | ROLE_ENTRY_POINT));
}

bool general_stack_is_reversed(struct text *text, const struct stack *stack) {
    return find_heading(text).is_reversed || runs_outwards_in(stack);
}

static bool read_stack(struct text *text) {
    enum frame_shape shape = general_frame_shape(text_at(text, 0));
    if (!shape)
        return false;
    struct heading heading = find_heading(text);
    if (!starts_stack(text, heading, shape))
        return false;
    struct incident *incident =
        text_begin(text, OBSERVATION_DETAIL, heading.is_failing_thread ? INCIDENT_CRASH : INCIDENT_SNAPSHOT);
    struct stack stack = {.lacks_top = general_frame_number(text_at(text, 0)).value > 1 && !heading.is_present};
    uint32_t first_line = text_number(text, 0);
    for (int distance = 0; distance >= 0;) {
        struct site site;
        text_advance(text, distance);
        struct optional number = general_frame_number(text_at(text, 0));
        (void)general_frame(text_at(text, 0), &site);
        text_add_frame(text, &stack, site_frame(text, &site, text_number(text, 0)));
        text_advance(text, 1);
        distance = next_frame(text, 0, number, heading.is_reversed, &shape);
    }
    if (stack.frames.count && (heading.is_reversed || runs_outwards_in(&stack)))
        stack_reverse(&stack);
    struct thread *thread = heading.is_other_thread ? text_add_thread(text, heading.thread, first_line) : NULL;
    if (thread) {
        thread->stack = stack;
    } else if (!heading.is_other_thread) {
        incident->stack = stack;
        incident->thread = heading.thread;
        set_kind_from_stack(incident);
    }
    return true;
}

const struct dialect dialect_general_stack = {
    "stack",
    (const char *const[]){".dll", ".exe", ".pyd", ".node", "+0x", "+ 0x", "0x00000", "^00000000", "^[0", "^#0",
                          "^0: ", "^00: ", "::", ".c:0", ".cpp", ".cc:0", ".h:0", ".rs:0", NULL},
    read_stack, DIALECT_IS_GENERAL};

/* "Crashed Thread: 2" at a report's head, far from that thread's stack. */
static bool read_failing_thread(struct text *text) {
    const char *line = text_at(text, 0);
    const char *value = scan_value(line);
    struct optional id =
        value && value - line < LONGEST_LABEL ? thread_number(value + (*value == '#')) : (struct optional){0};
    if (!id.known)
        return false;
    text_begin(text, OBSERVATION_CONTEXT, INCIDENT_CRASH)->thread = id;
    text->observation.incident.os = OS_UNKNOWN;
    return true;
}

const struct dialect dialect_failing_thread = {"crash report",
                                               (const char *const[]){"^Crashed thread", "^Crashing thread",
                                                                     "^Faulting thread", "^Faulted thread",
                                                                     "^Failing thread", "^Triggered by thread", NULL},
                                               read_failing_thread, DIALECT_IS_GENERAL};

/* Faults. */

static struct optional code_in_words(const char *line) {
    struct optional code = {0};
    for (const char *at = shape_fault_words(line, &code).length ? line : NULL; at; at = strchr(at + 1, ' '))
        if (scan_hex_digits(at + strspn(at, " ([")) >= 8)
            return code;
    return (struct optional){0};
}

/* The label of a field about the fault: "Exception Module", "Crash address", "Faulting location". */
static const char *field_value(const char *line) {
    static const char *const subjects[] = {"exception", "fault", "crash", NULL};
    static const char *const parts[] = {"module",      "address", "location", "signature", "offset",
                                        "instruction", "origin",  " at",      " in",       NULL};
    const char *value = line ? scan_value(line) : NULL;
    if (!value || value - line > LONGEST_LABEL)
        return NULL;
    char label[LONGEST_LABEL + 1] = "";
    memcpy(label, line, (size_t)(value - line));
    const char *subject = shape_phrase(label, subjects);
    return subject && shape_phrase(label, parts) && !ascii_find(line, "default") &&
                   !scan(subject, "faulting application")
               ? value
               : NULL;
}

/* A module is the place of the fault only next to an address or offset, or after "in module". */
static bool find_place(const char *text, bool is_field, struct site *site) {
    static const char *const leads[] = {"in module",    "im Modul", "in Modul",   "dans le module",
                                        "en el módulo", "module:",  "モジュール", "в модуле",
                                        "nel modulo",   "模块",     NULL};
    for (struct span file = general_module(text); file.length; file = general_module(span_end(file))) {
        const char *lead = shape_phrase(text, leads);
        const char *before = file.start;
        while (before > text && strchr(" ('\"[", before[-1]))
            before--;
        before -= before - text > 3 && scan(before - 3, " in") ? 3 : 0;
        const char *number = before;
        while (number > text && number[-1] != ' ' && number[-1] != ':')
            number--;
        uint64_t address = 0;
        bool follows_address = scan_hex_digits(number) >= 6 && scan(number, "%x", &address);
        const char *rest = span_end(file);
        bool has_place = *rest == '!' || scan(rest, " + %x", NULL) || scan(rest, ") + %x", NULL) ||
                         scan(rest, " at offset %x", NULL);
        if (!has_place && !follows_address && !(lead && lead < file.start && file.start - lead < LONGEST_LABEL) &&
            !(is_field && file.start - text <= 1))
            continue;
        (void)general_frame(file.start, site);
        site->module = file;
        site->function.length = *rest == '!' ? site->function.length : 0;
        if (follows_address || scan(text, "%*at address %a in module", &address))
            site->address = optional_of(address);
        if (scan(rest, " at offset %x", &address))
            site->offset = optional_of(address);
        return true;
    }
    return false;
}

static void take_access(struct fault *fault, const char *line) {
    static const char *const verbs[] = {"read", "writ", "execut", "lesen", "schreib", NULL};
    const char *verb = shape_phrase(line, verbs);
    while (verb && verb > line && ascii_is_letter(verb[-1]))
        verb = shape_phrase(verb + 1, verbs);
    if (verb && !fault->access)
        set_fault_access(fault, verb);
}

static void take_place(struct text *text, const struct site *site, uint32_t line) {
    struct frame frame = site_frame(text, site, line);
    struct fault *fault = &text->observation.incident.fault;
    if (fault->module || !frame.module)
        return;
    fault->module = frame.module;
    fault->offset = frame.offset;
    fault->address = frame.address.known ? frame.address : fault->address;
    fault->line = line;
}

/* Returns how many lines belong to the report. */
static int take_fields(struct text *text) {
    struct fault *fault = &text->observation.incident.fault;
    int taken = 1;
    for (int distance = 1; distance < taken + FIELD_LINES && distance < LINES_AHEAD && text_at(text, distance);
         distance++) {
        const char *line = text_at(text, distance);
        const char *value = scan_label(line, "Module") ? scan_label(line, "Module") : field_value(line);
        struct site site;
        if (general_frame(line, &site) || is_stack_heading(line))
            break;
        if (value && find_place(value, true, &site) && !fault->module) {
            take_place(text, &site, text_number(text, distance));
            taken = distance + 1;
        } else if (!fault->access &&
                   (ascii_find(line, "violation") || ascii_find(line, "attempt") || ascii_find(line, "tried to"))) {
            take_access(fault, line);
        }
    }
    return taken;
}

static bool read_fault(struct text *text) {
    static const char *const endings[] = {"unhandled", "exception occurred", "crashed", "has caused", "fatal", NULL};
    const char *line = text_at(text, 0);
    const char *value = field_value(line);
    struct site site = {0};
    bool has_place = find_place(value ? value : line, value != NULL, &site);
    struct optional code = bare_code_find(text);
    bool is_spelled = code.known;
    code = code.known ? code : code_in_words(line);
    bool is_announced = scan(line, "Unhandled %*exception occurred at 0x%a", NULL) != NULL;
    if ((!code.known && !is_announced &&
         !(has_place && (value || (site.offset.known && shape_phrase(line, endings))))) ||
        load_problem_of_status(code.value) || bare_code_is_harmless(text) || (!value && general_frame_shape(line)))
        return false;
    struct incident *incident = text_begin(text, OBSERVATION_DETAIL, INCIDENT_CRASH);
    if (code.known)
        text_set_exception(text, code.value, text_number(text, 0));
    if (optional_is(code, STATUS_ACCESS_VIOLATION))
        take_access(&incident->fault, line);
    if (has_place)
        take_place(text, &site, text_number(text, 0));
    struct span program = general_module(line);
    if (span_ends_with(program, ".exe") && (scan(span_end(program), " caused") || scan(span_end(program), " has")))
        text_set_process(text, program, text_number(text, 0));
    int count = take_fields(text);
    /* A code alone is only a mention, and a place in the kernel alone is no program's crash. */
    if ((is_spelled && !incident->fault.module && !incident->fault.access) ||
        (!code.known && knowledge_has_trait(incident->fault.module, TRAIT_KERNEL)))
        return false;
    text_advance(text, count);
    return true;
}

const struct dialect dialect_general_fault = {
    "crash report", (const char *const[]){"c0000",         "EXCEPTION_",     "STATUS_",          "violation",
                                          "page fault on", "stack overflow", "instruction",      " by zero",
                                          "Zugriffsverl",  "違反",           "арушение доступа", "Violaci",
                                          "Violazione",    "访问冲突",       "exception",        "faulting",
                                          "fault ",        "crash",          "has caused",       NULL},
    read_fault, DIALECT_IS_GENERAL | DIALECT_READS_MESSAGES};

/* These start many lines of a format in a row, and must not be taken for a logger's prefix. */
static bool read_nothing(struct text *text) {
    (void)text;
    return false;
}

const struct dialect dialect_marks = {"",
                                      (const char *const[]){"[Inline Frame]", "[External Code]", "0:000>", "0:000:x00>",
                                                            "kd>", "ERROR: Sym", "LogWindows:", "Sig[0", "(gdb)",
                                                            "^Error:", "^Warning:", "<Data", "^[ ", NULL},
                                      read_nothing, 0};

/* A message that no format holds is evidence if a known issue quotes it. */
static bool read_known_message(struct text *text) {
    enum {
        MESSAGE_LINES = 4
    };
    struct incident *incident = text_begin(text, OBSERVATION_DETAIL, INCIDENT_CRASH);
    incident->words = text_passage(text, 0, MESSAGE_LINES);
    bool is_known = knowledge_issues(text->evidence->grammar->knowledge, incident, &(struct verdict){0}, false,
                                     &(struct known_issue){0}, 1);
    incident->words = NULL;
    if (!is_known)
        return false;
    incident->stated = (struct stated_reason){.message = arena_copy(text->arena, text_at(text, 0)),
                                              .summary = "{Program} failed, and said: {message}",
                                              .line = text_number(text, 0)};
    text_advance(text, 1);
    return true;
}

const struct dialect dialect_known_message = {"error message",
                                              (const char *const[]){"error", "fatal", "fail", "could not", "cannot",
                                                                    "unable", "warning", "exception", " no ", NULL},
                                              read_known_message, DIALECT_IS_GENERAL | DIALECT_IS_LAST_RESORT};
