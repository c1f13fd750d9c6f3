/* Stacks in every form of `k`, alone or under `~*`, and lists of bare names as other tools copy them. */
#include "base/ascii.h"
#include "read/text/dialects.h"
#include "read/text/windbg.h"

enum {
    MOST_COLUMNS = 8,
    MOST_WRAPS = 4,
    FEWEST_BARE_FRAMES = 3,
    MOST_AWAITED = 256,
    PROMPT_DISTANCE = 3,
};

/* The numbers before a frame's name. */
struct columns {
    uint64_t values[MOST_COLUMNS];
    unsigned count;
    unsigned before_colon; /* 0 without one */
    unsigned digits;       /* of the first */
    bool is_numbered;
    bool is_inline;
    const char *site;
};

const char *windbg_command(const char *line) {
    if (!line || (!ascii_is_digit(*line) && *line != 'k' && *line != 'l'))
        return NULL;
    static const char *const prompts[] = {"%d:%d>",    "%d:%d:x86>", "%d:%d:ARM%*>", "%d: kd%*>",
                                          "%d:%d:%d>", "kd>",        "lkd>"};
    const char *command = NULL;
    for (size_t i = 0; i < COUNT_OF(prompts) && !command && strchr(line, '>'); i++)
        command = scan(line, prompts[i], NULL, NULL, NULL);
    return command;
}

const char *windbg_note_prompt(struct text *text) {
    for (int distance = -1; distance >= -PROMPT_DISTANCE; distance--) {
        const char *prompt = text_at(text, distance);
        const char *command = windbg_command(prompt);
        uint64_t thread = 0;
        if (!command)
            continue;
        if (scan(command, "~%d", &thread) || scan(prompt, "%d:%d", NULL, &thread))
            text->observation.debugger_thread = optional_of(thread);
        else
            text->observation.incident.kernel_mode = true;
        return command;
    }
    return NULL;
}

bool windbg_take_warning(struct text *text) {
    const char *line = text_at(text, 0);
    struct span name = {0};
    if (!line || !(*line == '*' || scan(line, "Unable to load image") || scan(line, "DBGHELP:")))
        return false;
    if (scan(line, "%*export symbols for %w", &name)) {
        struct module *module = text_module(text, name, text_number(text, 0));
        if (module)
            module->symbols = SYMBOLS_EXPORTS;
    }
    text_advance(text, 1);
    return true;
}

/* Frame numbers, also as the Stack window and process viewers write them, and frame sizes are passed over. */
static struct columns parse_columns(const char *line) {
    struct columns columns = {.site = line};
    for (const char *at = line; at; columns.site = at ? at : columns.site) {
        unsigned digits = scan_hex_digits(at);
        const char *end = at + digits + (digits > 8 && !ascii_is_digit(at[8]) && !ascii_is_letter(at[8]));
        if (digits && ((*end && *end != ' ' && *end != ',') || at[1] == 'x'))
            digits = 0;
        if ((digits == 8 || digits == 16) && columns.count < MOST_COLUMNS) {
            columns.digits = columns.count ? columns.digits : digits;
            at = scan(at, "%x", &columns.values[columns.count++]);
        } else if (scan(at, "(Inline")) {
            columns.is_inline = true;
            at = scan(at, "%*)");
        } else if (scan(at, "[0x%x]", NULL) || scan(at, "%d, %w", NULL, NULL) || *at == ':' || *at == '-' ||
                   (columns.is_numbered && !columns.count && (scan(at, "ARM64") || scan(at, "AMD64")) &&
                    at[strcspn(at, " !+")] == ' ') ||
                   (digits && digits < 8 && !columns.count)) {
            columns.is_numbered |= digits != 0;
            if (*at == ':' && !columns.before_colon)
                columns.before_colon = columns.count;
            at = scan(at, "%w", NULL);
        } else {
            break;
        }
    }
    return columns;
}

static bool is_header(const char *line) {
    if (!line || !strchr("#:ACMRS", *line))
        return false;
    line = scan(line, "#") ? scan(line, "#") : line;
    line = scan(line, "Arch") ? scan(line, "Arch") : line;
    line = scan(line, "Memory") ? scan(line, "Memory") : line;
    return scan(line, "Child-SP") || scan(line, "ChildEBP") || scan(line, "RetAddr") || scan(line, "Call Site%$") ||
           scan(line, ": Call Site%$") || scan(line, "Args to Child") || scan(line, "Site%$");
}

static bool is_caution(const char *line) {
    return scan(line, "WARNING: Stack") || scan(line, "WARNING: Frame IP") || scan(line, "WARNING: Continuing");
}

static bool is_thread_header(const char *line, uint64_t *index, uint64_t *process, uint64_t *thread) {
    line = line && (*line == '.' || *line == '#') ? line + 1 : line;
    return scan(line, " %d Id: %x.%x Suspend", index, process, thread);
}

static bool starts_item(const char *line) {
    struct columns columns = parse_columns(line);
    struct site site;
    return columns.count || columns.is_inline || *line == '*' || is_caution(line) || is_header(line) ||
           is_thread_header(line, NULL, NULL, NULL) || (site_parse(columns.site, &site) && site.module.length);
}

/* How many lines from `distance` on hold a frame's numbers and the start of its name; 0 if no frame starts there. */
static int frame_lines(struct text *text, int distance, struct columns *columns, struct site *site) {
    for (int count = 1; count <= MOST_WRAPS && text_at(text, distance + count - 1); count++) {
        *columns = parse_columns(count == 1 ? text_at(text, distance) : text_passage(text, distance, count));
        if (*columns->site)
            return site_parse(columns->site, site) && (columns->count || site->module.length) ? count : 0;
        if (!columns->count && !columns->is_inline)
            break;
    }
    return 0;
}

/* A critical section's address is among the arguments of the functions that wait for it; on x86 it is the first. */
static void note_awaited_lock(struct text *text, const struct columns *columns, struct span function, uint64_t thread) {
    struct incident *incident = &text->observation.incident;
    if (!span_ends_with(function, "CriticalSection") && !span_ends_with(function, "CriticalSectionContended"))
        return;
    unsigned first = columns->before_colon ? columns->before_colon : 2;
    unsigned end = columns->digits == 8 ? first + 1 : columns->count;
    for (unsigned i = first; i < end && i < columns->count && incident->locks.count < MOST_AWAITED; i++) {
        struct lock lock = {.address = optional_of(columns->values[i])};
        ARRAY_APPEND(text->arena, &lock.waiters, thread);
        if (columns->values[i] > UINT16_MAX)
            ARRAY_APPEND(text->arena, &incident->locks, lock);
    }
}

/* The code is KeBugCheckEx's first argument, which serves where the rest of the analysis was cut off. */
static void note_bugcheck(struct incident *incident, const struct columns *columns, uint32_t line) {
    unsigned first = columns->before_colon ? columns->before_colon : 2;
    if ((incident->code.known && incident->kind == INCIDENT_BUGCHECK) || first >= columns->count ||
        !columns->values[first] || columns->values[first] > UINT16_MAX)
        return;
    set_bugcheck(incident, optional_of(columns->values[first]), line);
    for (unsigned i = first + 1; i < columns->count && i - first <= BUGCHECK_PARAMETERS; i++)
        incident->records.bugcheck.parameters[i - first - 1] = optional_of(columns->values[i]);
}

struct stack_reading {
    struct stack *stack;
    struct optional thread;
    struct optional next_address;
    bool in_analysis;
    bool has_header;
    bool of_words;
    bool of_names; /* as `kc` prints it, where a frame without symbols is just its module's name */
    int cautioned; /* 1 for the first frame after a warning, which is still right; 2 for those after it */
};

static void place_frame(struct stack_reading *reading, const struct columns *columns, struct frame *frame) {
    bool has_pair = columns->count == 2 && !columns->before_colon && !columns->is_numbered;
    if (has_pair && !reading->has_header && (reading->in_analysis || reading->of_words)) {
        reading->of_words = true;
        reading->next_address = (struct optional){columns->values[1], columns->values[1] != 0};
    }
    if (!frame->address.known)
        frame->address = reading->next_address;
    if (columns->is_inline)
        return;
    uint64_t returns_to = columns->values[columns->before_colon == 1 || columns->count == 1 ? 0 : 1];
    reading->next_address = (struct optional){returns_to, returns_to != 0};
}

/* !analyze fills its made-up stacks with names of no real module. */
static bool is_placeholder(const struct site *site) {
    return span_is(site->module, "unknown") || span_ends_with(site->module, "_corruption") ||
           span_is(site->module, "wrong_symbols");
}

/* A lone word may be prose, unless it has a frame's number or more frames follow. */
static bool take_bare_module(struct text *text, struct stack_reading *reading) {
    const char *line = text_at(text, 0);
    const char *name = parse_columns(line).site;
    const char *next = text_at(text, 1);
    if (!name || !ascii_is_letter(*name) || strpbrk(name, " .,:!?") ||
        (name == line && !(next && (starts_item(next) || (!strchr(next, ' ') && !text_line(text, 1)->after_blank)))))
        return false;
    struct site site = {.module = span_of(name)};
    text_add_frame(text, reading->stack, site_frame(text, &site, text_number(text, 0)));
    text_advance(text, 1);
    return true;
}

static bool take_elision(struct text *text, struct stack_reading *reading) {
    struct columns columns;
    struct site site;
    if (!is_elision(text_at(text, 0)) || !frame_lines(text, 1, &columns, &site) ||
        scan(text_at(text, 1), "00 %a", NULL))
        return false;
    reading->next_address = (struct optional){0};
    text_advance(text, 1);
    return true;
}

/* Returns whether more frames can follow. */
static bool take_frame(struct text *text, struct stack_reading *reading) {
    struct columns columns;
    struct site site;
    int count = frame_lines(text, 0, &columns, &site);
    if (!count)
        return take_elision(text, reading) || (reading->of_names && take_bare_module(text, reading));
    if (reading->stack->cut_short) {
        text_advance(text, count);
        return !names_last_frame(site.function);
    }
    uint32_t line = text_number(text, 0);
    text_advance(text, count - 1);
    bool is_last = names_last_frame(site.function);
    if (is_last || reading->of_names)
        text_advance(text, 1);
    else if (!site_parse(parse_columns(take_unwrapped(text, starts_item)).site, &site))
        return false;
    if (is_placeholder(&site))
        return true;
    struct frame frame = site_frame(text, &site, line);
    place_frame(reading, &columns, &frame);
    frame.is_inline = columns.is_inline;
    frame.guessed = reading->cautioned == 2;
    if (reading->cautioned == 1 && frame.module && frame.function && !frame.file)
        frame.module->symbols = SYMBOLS_EXPORTS;
    reading->cautioned += reading->cautioned == 1;
    if (reading->thread.known)
        note_awaited_lock(text, &columns, site.function, reading->thread.value);
    if (span_is(site.function, "KeBugCheckEx"))
        note_bugcheck(&text->observation.incident, &columns, line);
    if (columns.digits == 8 && !text->observation.incident.arch)
        text->observation.incident.arch = ARCH_X86;
    text_add_frame(text, reading->stack, frame);
    return !is_last;
}

static void take_frames(struct text *text, struct stack_reading *reading) {
    while (text_at(text, 0)) {
        const char *line = text_at(text, 0);
        if (is_header(line)) {
            if (reading->stack->frames.count)
                return;
            reading->of_names |= !reading->has_header && (scan(line, "# Call Site") || scan(line, "Call Site"));
            reading->has_header = true;
            text_advance(text, 1);
        } else if (is_caution(line)) {
            if (!reading->cautioned && !scan(line, "WARNING: Stack overflow"))
                reading->cautioned = 1;
            if (span_ends_with(span_of(line), "wrong."))
                text_advance(text, 1);
            else
                take_unwrapped(text, starts_item);
        } else if (!windbg_take_warning(text) && !take_frame(text, reading)) {
            return;
        }
    }
}

enum stack_form windbg_take_stack(struct text *text, struct stack *stack, struct optional thread, bool in_analysis) {
    struct stack_reading reading = {.stack = stack, .thread = thread, .in_analysis = in_analysis};
    take_frames(text, &reading);
    return reading.of_words ? STACK_OF_WORDS : STACK_OF_CALLS;
}

static bool stack_starts_here(struct text *text) {
    if (is_header(text_at(text, 0)) || is_caution(text_at(text, 0)))
        return true;
    for (int distance = 0, found = 0; found < FEWEST_BARE_FRAMES; found++) {
        struct columns columns;
        struct site site;
        if (found && is_caution(text_at(text, distance)))
            return true;
        int count = frame_lines(text, distance, &columns, &site);
        if (!count || (!found && !site.module.length) || (columns.count == 1 && !columns.before_colon))
            return false;
        if (columns.count || columns.is_inline || (!found && scan(windbg_command(text_at(text, -1)), "k")))
            return true;
        distance += count;
        /* The Stack window's last columns can be wrapped onto a line of their own. */
        distance += scan(text_at(text, distance), "0x%x%$", NULL) != NULL;
    }
    return true;
}

static bool read_stack(struct text *text) {
    if (!stack_starts_here(text))
        return false;
    struct incident *incident = text_begin(text, OBSERVATION_DETAIL, INCIDENT_SNAPSHOT);
    const char *command = windbg_note_prompt(text);
    bool of_words = scan(command, "dps") || scan(command, "dds") || scan(command, "dqs");
    struct stack_reading reading = {.stack = of_words ? &incident->raw_stack : &incident->stack, .of_words = of_words};
    reading.of_names = scan(command, "kc") || scan(command, "knc");
    reading.thread.known = scan(command, "~~[%x]", &reading.thread.value) != NULL;
    uint64_t number = 0;
    incident->stack.lacks_top =
        !of_words && scan_hex_digits(text_at(text, 0)) == 2 && scan(text_at(text, 0), "%x %a", &number, NULL) && number;
    take_frames(text, &reading);
    struct thread *thread = reading.thread.known ? text_add_thread(text, reading.thread, text_number(text, -1)) : NULL;
    if (thread) {
        thread->stack = incident->stack;
        incident->stack = (struct stack){0};
        incident->thread = thread->id;
        return true;
    }
    if (of_words)
        text->observation.role = OBSERVATION_CONTEXT;
    set_kind_from_stack(incident);
    return reading.stack->frames.count > 0;
}

static void take_thread(struct text *text, uint64_t id) {
    struct thread *thread = text_add_thread(text, optional_of(id), text_number(text, 0));
    struct stack stack = {0};
    struct span name = {0};
    uint64_t teb = 0;
    if (thread && scan(text_at(text, 0), "%*Teb: %x", &teb))
        thread->teb = optional_of(teb);
    if (thread && scan(text_at(text, 0), "%*\"%s\"", &name))
        thread->name = span_copy(text->arena, name);
    text_advance(text, 1);
    while (scan(text_at(text, 0), "Start:") || scan(text_at(text, 0), "Priority:") ||
           scan(text_at(text, 0), "Unfrozen"))
        text_advance(text, 1);
    windbg_take_stack(text, &stack, optional_of(id), false);
    if (thread)
        thread->stack = stack;
}

/* # marks the thread of the exception, and . the current one, which hides the # if they are the same. */
static bool read_threads(struct text *text) {
    uint64_t index = 0;
    uint64_t process = 0;
    uint64_t id = 0;
    if (!is_thread_header(text_at(text, 0), &index, &process, &id))
        return false;
    struct incident *incident = text_begin(text, OBSERVATION_DETAIL, INCIDENT_SNAPSHOT);
    incident->process_id = optional_of(process);
    bool from_first = index == 0;
    do {
        char mark = *text_at(text, 0);
        if (mark == '#' || (mark == '.' && !incident->thread.known))
            incident->thread = optional_of(id);
        if (text_has_room(text))
            ARRAY_APPEND(text->arena, &text->observation.numbered,
                         (struct numbered_thread){.number = index, .id = optional_of(id)});
        take_thread(text, id);
    } while (is_thread_header(text_at(text, 0), &index, &process, &id) && index &&
             process == incident->process_id.value);
    incident->has_all_threads = from_first && incident->threads.count > 1;
    return true;
}

const struct dialect dialect_windbg_threads = {"WinDbg threads", (const char *const[]){"Suspend:", NULL}, read_threads,
                                               0};

const struct dialect dialect_windbg_stack = {
    "WinDbg stack",
    (const char *const[]){"!", "+0x", "+ 0x", "RetAddr", "Call Site", "^WARNING: Stack", "^WARNING: Frame", NULL},
    read_stack, DIALECT_YIELDS};
