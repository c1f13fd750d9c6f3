/* gdb's signals and backtraces, on Windows and on Linux. */
#include "base/ascii.h"
#include "base/path.h"
#include "read/text/dialects.h"
#include "read/text/frames.h"

enum {
    MOST_LINES_BETWEEN = 8,
    FRAMES_OF_OVERFLOW = 24,
    FEWEST_REPEATS = 6,
};

static bool starts_frame(const char *line) {
    const char *rest = scan(line, "#%d", NULL);
    return rest && rest[-1] == ' ' &&
           (scan(rest, "%a in", NULL) || scan(rest, "<signal handler") || scan(rest, "%w (", NULL) ||
            scan(rest, "%*::%*("));
}

static bool parse_thread_header(const char *line, uint64_t *number, uint64_t *id) {
    const char *rest = scan(line, "Thread %d (", number);
    return rest && (scan(rest, "Thread %d.%x", NULL, id) || scan(rest, "%*LWP %d", id));
}

static bool starts_item(const char *line) {
    return starts_frame(line) || scan(line, "(gdb)") || parse_thread_header(line, NULL, NULL);
}

static void note_system(struct incident *incident, const char *line) {
    if (!line || incident->os)
        return;
    if (ascii_find(line, ".dll") || ascii_find(line, ".exe") || scan(line, "%*Thread %d.0x", NULL) ||
        strstr(line, ":\\"))
        incident->os = OS_WINDOWS;
    else if (strstr(line, ".so") || strstr(line, "LWP ") || strstr(line, "/sysdeps/"))
        incident->os = OS_LINUX;
}

static const char *last_of(const char *text, const char *part) {
    const char *last = NULL;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part))
        last = at;
    return last;
}

/* "0x401000 in parse (n=1) at main.c:7", with any part left out, or with "from lib.dll" for the source. */
static void add_frame(struct text *text, struct stack *stack, const char *words, uint32_t line) {
    struct site site = {0};
    note_system(&text->observation.incident, words);
    const char *name = scan(words, "%a in", &site.address.value);
    site.address.known = name != NULL;
    name = name ? name : words;
    /* Wine and Windows' own symbols give "ntdll!RtlFreeHeap". */
    const char *mark = memchr(name, '!', strcspn(name, " (:"));
    name = mark ? mark + 1 : name;
    if (*name != '?')
        site.function = *name == '<' ? span_of(name) : function_name(name);
    const char *library = scan(last_of(name, ") from "), ") from ");
    const char *source = scan(last_of(name, ") at "), ") at ");
    const char *colon = source ? strchr(source + (*source && source[1] == ':' ? 2 : 0), ':') : NULL;
    if (library) {
        const char *end = strchr(path_name(library), ' ');
        site.module = span_between(library, end ? end : library + strlen(library));
    } else if (scan(colon, ":%d", &site.source_line)) {
        site.file = span_between(source, colon);
    }
    struct frame frame = site_frame(text, &site, line);
    /* A library without debug information has only its exports. */
    frame.doubtful = library && frame.function && text->observation.incident.os == OS_WINDOWS && !mark;
    text_add_frame(text, stack, frame);
}

static void take_backtrace(struct text *text, struct stack *stack) {
    uint64_t number = 0;
    while (starts_frame(text_at(text, 0)) && scan(text_at(text, 0), "#%d", &number) &&
           (number || !stack->frames.count)) {
        uint32_t line = text_number(text, 0);
        stack->lacks_top |= number && !stack->frames.count;
        add_frame(text, stack, scan(take_unwrapped(text, starts_item), "#%d", NULL), line);
        /* `bt full` puts variables between the frames. */
        int distance = 0;
        while (distance < LINES_AHEAD && !starts_item(text_passage(text, distance, 1)) &&
               (scan(text_at(text, distance), "%w =", NULL) || scan(text_at(text, distance), "No ")))
            distance++;
        distance += is_elision(text_at(text, distance)) || scan(text_at(text, distance), "%*Type <");
        if (starts_frame(text_at(text, distance)))
            text_advance(text, distance);
    }
}

static void take_threads(struct text *text, struct optional failing) {
    struct incident *incident = &text->observation.incident;
    uint64_t number = 0;
    uint64_t id = 0;
    while (parse_thread_header(text_at(text, 0), &number, &id)) {
        struct stack stack = {0};
        struct thread *thread = text_add_thread(text, optional_of(id), text_number(text, 0));
        note_system(incident, text_at(text, 0));
        text_advance(text, 1);
        take_backtrace(text, &stack);
        if (thread)
            thread->stack = stack;
        if (optional_is(failing, number))
            incident->thread = optional_of(id);
        incident->has_all_threads = true;
    }
}

/* A recursion that is shown to go deep, or that is all there was room to paste. */
static bool overflows(const struct stack *stack) {
    size_t count = stack->frames.count < FRAMES_OF_OVERFLOW ? stack->frames.count : FRAMES_OF_OVERFLOW;
    size_t repeats = 0;
    for (size_t i = 0; i < count; i++)
        repeats += stack->frames.items[i].address.known &&
                   optional_is(stack->frames.items[count - 1].address, stack->frames.items[i].address.value);
    return repeats >= FEWEST_REPEATS;
}

/* On Windows gdb calls exceptions by the names of signals, and both overflows and access violations SIGSEGV. */
static void set_signal(struct text *text, const char *name, uint32_t line) {
    static const struct {
        const char *name;
        uint32_t signal;
        uint32_t exception;
    } signals[] = {{"SIGSEGV", 11, 0xC0000005}, {"SIGILL", 4, 0xC000001D}, {"SIGTRAP", 5, 0x80000003},
                   {"SIGABRT", 6, 0},           {"SIGBUS", 7, 0},          {"SIGFPE", 8, 0}};
    struct incident *incident = &text->observation.incident;
    for (size_t i = 0; i < COUNT_OF(signals) && !incident->code.known; i++) {
        if (!ascii_starts_with(name, signals[i].name))
            continue;
        incident->kind = INCIDENT_CRASH;
        if (incident->os == OS_LINUX)
            text_set_exception(text, signals[i].signal, line);
        else if (incident->os == OS_WINDOWS && signals[i].exception)
            text_set_exception(text, i == 0 && overflows(&incident->stack) ? 0xC00000FD : signals[i].exception, line);
    }
}

static void read_lines_before(struct text *text) {
    for (int distance = -1; distance >= -MOST_LINES_BETWEEN && text_at(text, distance); distance--) {
        const char *line = text_at(text, distance);
        uint64_t code = 0;
        if (*line == '[' || scan(line, "Starting program"))
            note_system(&text->observation.incident, line);
        struct span type = {0};
        if (scan(line, "terminate called after throwing an instance of '%s'", &type))
            text->observation.incident.thrown = (struct thrown){
                .type = span_copy(text->arena, type),
                .message = span_copy(text->arena, span_of(scan(text_at(text, distance + 1), "what():"))),
                .line = text_number(text, distance)};
        if (distance >= -2 && (scan(line, "gdb: unknown target exception %a", &code) ||
                               scan(line, "warning: Critical error detected %a", &code))) {
            text->observation.incident.os = OS_WINDOWS;
            text_set_exception(text, code, text_number(text, distance));
        }
    }
}

static bool read_signal(struct text *text) {
    const char *first = text_at(text, 0);
    struct optional thread = {0};
    const char *name = scan(first, "%*received signal");
    if (!name && scan(first, "Program terminated with signal") && starts_frame(text_at(text, 1)))
        name = scan(first, "%*signal");
    thread.known = scan(first, "Thread %d", &thread.value) != NULL;
    if (!name || !(thread.known || scan(first, "Program")))
        return false;
    struct incident *incident = text_begin(text, OBSERVATION_REPORT, INCIDENT_SNAPSHOT);
    incident->os = OS_UNKNOWN;
    name = arena_copy(text->arena, name);
    uint32_t line = text_number(text, 0);
    read_lines_before(text);
    text_advance(text, 1);
    for (; scan(text_at(text, 0), "[Switching"); text_advance(text, 1))
        note_system(incident, text_at(text, 0));
    if (scan(text_at(text, 0), "%a in", NULL) ||
        (scan(text_at(text, 0), "%w (", NULL) && !starts_item(text_at(text, 0)))) {
        uint32_t number = text_number(text, 0);
        add_frame(text, &incident->stack, take_unwrapped(text, starts_item), number);
    }
    for (int distance = 0; distance < MOST_LINES_BETWEEN && text_at(text, distance); distance++) {
        const char *next = text_at(text, distance);
        struct stack stack = {0};
        if (strstr(next, " signal ") && !starts_frame(next))
            break;
        if (!starts_frame(next) && !parse_thread_header(next, NULL, NULL))
            continue;
        text_advance(text, distance);
        /* The place of the signal stands in for a frame 0 that a prompt has spoilt. */
        bool goes_on = incident->stack.frames.count == 1 && ascii_starts_with(next, "#1 ");
        take_backtrace(text, goes_on ? &incident->stack : &stack);
        take_threads(text, thread);
        /* The paste may end inside the first frame, or lack it. */
        if (stack.frames.count > incident->stack.frames.count && !(stack.lacks_top && incident->stack.frames.count))
            incident->stack = stack;
        distance = -1;
    }
    set_signal(text, name, line);
    return true;
}

static bool read_backtrace(struct text *text) {
    if (!starts_frame(text_at(text, 0)) && !parse_thread_header(text_at(text, 0), NULL, NULL))
        return false;
    if (starts_frame(text_at(text, 0)) && !scan(text_passage(text, 0, 2), "%*) at ") &&
        !scan(text->passage, "%*) from ") && !scan(text->passage, "#%d %a in %*()", NULL, NULL))
        return false;
    struct incident *incident = text_begin(text, OBSERVATION_DETAIL, INCIDENT_SNAPSHOT);
    incident->os = OS_UNKNOWN;
    take_backtrace(text, &incident->stack);
    take_threads(text, (struct optional){0});
    set_kind_from_stack(incident);
    return true;
}

static bool read_start(struct text *text) {
    const char *line = text_at(text, 0);
    const char *path = scan(line, "%*Starting program:");
    const char *file = scan(line, "Core was generated by");
    file = file ? file : scan(line, "Reading symbols from");
    const char *end = ascii_find(path ? path : file, ".exe");
    if (!end && (!path || !*path))
        return false;
    struct incident *incident = text_begin(text, OBSERVATION_PREAMBLE, INCIDENT_SNAPSHOT);
    incident->os = end ? OS_WINDOWS : OS_UNKNOWN;
    text->observation.starts_session = true;
    path = path ? path : file;
    path += strspn(path, "\"`");
    text_set_process(text, span_between(path, end ? end + strlen(".exe") : path + strcspn(path, " ")),
                     text_number(text, 0));
    text_advance(text, 1);
    return true;
}

const struct dialect dialect_gdb_signal = {"gdb", (const char *const[]){"received signal", "with signal", NULL},
                                           read_signal, 0};
const struct dialect dialect_gdb_backtrace = {"gdb", (const char *const[]){"^#0", "^Thread 0", NULL}, read_backtrace,
                                              0};
const struct dialect dialect_gdb_start = {
    "gdb", (const char *const[]){"Starting program:", "^Reading symbols from", "^Core was generated", NULL}, read_start,
    0};
