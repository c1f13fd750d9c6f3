/* Visual Studio's Output, Call Stack and Threads windows, in any language. */
#include "base/ascii.h"
#include "read/text/dialects.h"
#include "read/text/general_frame.h"

enum {
    LONGEST_MODULE = 100,
    MOST_LEADING_WORDS = 6,
    MOST_ROW_LINES = 3,
};

static bool is_frame(const char *line);
static bool starts_thread_row(const char *line);

static bool has_any(const char *text, const char *const *parts) {
    for (; *parts; parts++)
        if (ascii_find(text, *parts))
            return true;
    return false;
}

/* The program's name ends at `end`. Only English and its kin show where a name with spaces starts. */
static struct span program_before(const char *start, const char *end) {
    const char *name = end;
    while (name > start && !strchr(" ('\"", name[-1]))
        name--;
    const char *after_in = scan(start, "in ");
    return span_between(after_in && after_in[-1] == ' ' && after_in < name ? after_in : name, end);
}

/* What follows the program's name: a code, a C++ exception, or the reason for a fast fail. */
static bool read_description(struct text *text, const char *words, uint32_t line) {
    static const struct {
        const char *words;
        uint32_t reason;
    } fast_fails[] = {{"Stack cookie", 2},       {"LIST_ENTRY", 3},  {"invalid parameter", 5},
                      {"Fatal program exit", 7}, {"RangeChecks", 8}, {"Indirect call guard", 10}};
    struct incident *incident = &text->observation.incident;
    struct exception *exception = &incident->exception;
    uint64_t code = 0;
    struct span type = {0};
    const char *rest = scan(words, "%*: 0x%a", &code);
    if (rest) {
        text_set_exception(text, code, line);
        if (code == 0xC0000005 || code == 0xC0000006)
            set_fault_access(&incident->fault, rest);
        return true;
    }
    if (scan(words, "%*C++%*: %w", &type)) {
        text_set_exception(text, 0xE06D7363, line);
        incident->thrown =
            (struct thrown){.type = *type.start == '[' ? NULL : span_copy(text->arena, type), .line = line};
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(fast_fails); i++) {
        if (ascii_find(words, fast_fails[i].words)) {
            text_set_exception(text, 0xC0000409, line);
            exception->parameters[exception->parameter_count++] = fast_fails[i].reason;
            return true;
        }
    }
    return false;
}

/* How many lines wrapping made of the message. */
static int message_lines(struct text *text) {
    int count = 1;
    while (count < MOST_ROW_LINES && text_at(text, count) && !is_frame(text_at(text, count)) &&
           !starts_thread_row(text_at(text, count)) &&
           !strchr(".)", text_at(text, count - 1)[strlen(text_at(text, count - 1)) - 1]))
        count++;
    return count + (count == 1 && !strstr(text_at(text, 0), ": ") && text_at(text, 1));
}

/* The extension of the program or, if that is what was opened, of its dump. */
static const char *find_subject(const char *words) {
    const char *dot = words ? strchr(words, '.') : NULL;
    const char *program = dot ? strstr(dot, ".exe") : NULL;
    return program || !dot ? program : strstr(dot, ".dmp");
}

static bool starts_message(const char *line) {
    const char *rest = line ? scan(strstr(line, "0x"), "%a", NULL) : NULL;
    const char *colon = rest ? strstr(rest, ": ") : NULL;
    return colon && find_subject(line) && find_subject(line) < colon;
}

/* Every language has the address, then the module in brackets, and ends with a colon and the description. Most have
 * the program between those, and a few start with it. */
static bool read_exception(struct text *text) {
    static const char *const first_chance[] = {"thrown", "First-chance", "ausgelöst", "levée", "produjo", "generata",
                                               "gerada", "Вызвано",      "Zgłoszono", "引发",  "スロー",  NULL};
    struct site site = {.address.known = true};
    if (!(find_subject(text_at(text, 0)) || find_subject(text_at(text, 1))) ||
        !scan(strstr(text_at(text, 0), "0x"), "%a", NULL))
        return false;
    if (general_module(text_at(text, 0)).start == text_at(text, 0) &&
        general_frame_shape(text_at(text, 0)) == FRAME_STRONG)
        return false;
    /* No message goes on in a line that is one by itself: the number before that is an exit code or the like. */
    if (starts_message(text_at(text, 1)) && !strstr(text_at(text, 0), ": "))
        return false;
    int count = message_lines(text);
    const char *whole = text_passage(text, 0, count);
    const char *rest = scan(strstr(whole, "0x"), "%a", &site.address.value);
    const char *after_module = scan(rest, "(%s)", &site.module);
    if (after_module && span_is_module_file(site.module))
        rest = after_module;
    else
        site.module = (struct span){0};
    const char *description = rest ? strchr(rest, ':') : NULL;
    const char *name = rest;
    const char *extension = find_subject(rest);
    if (description && (!extension || extension > description) && scan(description, ": 0x%a:", NULL)) {
        name = whole;
        extension = find_subject(whole);
    }
    if (!description || !extension || extension > description)
        return false;
    struct incident *incident = text_begin(text, OBSERVATION_DETAIL, INCIDENT_CRASH);
    uint32_t line = text_number(text, 0);
    /* The reason for a fast fail has no code, and may be in any language. */
    if (!read_description(text, name == whole ? description : extension, line) && !site.module.length)
        return false;
    incident->exception.first_chance = has_any(whole, first_chance) && !ascii_find(whole, "Unhandled");
    incident->exception.address = site.address;
    if (scan(extension, ".exe"))
        text_set_process(text, program_before(name, extension + strlen(".exe")), line);
    set_fault_frame(text, site_frame(text, &site, line));
    /* The window may hide the top of the stack as external code. */
    incident->stack.frames.count = 0;
    text_advance(text, count);
    return true;
}

static bool read_short_exception(struct text *text) {
    const char *line = text_at(text, 0);
    struct span program = {0};
    if (scan(line, "%s has triggered a breakpoint", &program) ||
        scan(text_passage(text, 0, 2), "%*similar call) was executed in %w", &program)) {
        program.length -= span_ends_with(program, ".");
        text_begin(text, OBSERVATION_DETAIL, INCIDENT_CRASH);
        text_set_exception(text, announced_code(text, 0x80000003), text_number(text, 0));
        if (span_is_module_file(program) && !memchr(program.start, ' ', program.length))
            text_set_process(text, program, text_number(text, 0));
    } else if (scan(line, "%*thrown: %w access violation", &program)) {
        struct incident *incident = text_begin(text, OBSERVATION_DETAIL, INCIDENT_CRASH);
        text_set_exception(text, 0xC0000005, text_number(text, 0));
        incident->fault.access = span_is(program, "write") ? ACCESS_WRITE : ACCESS_READ;
    } else {
        return false;
    }
    text_advance(text, 1);
    return true;
}

static bool read_loads(struct text *text) {
    static const char *const unloading[] = {"Unloaded", "entladen", "déchargé", "Déchargé",   "descarg",
                                            "scaricat", "Выгружен", "卸载",     "アンロード", NULL};
    text_begin(text, OBSERVATION_PREAMBLE, INCIDENT_SNAPSHOT);
    for (bool is_first = true;; is_first = false) {
        const char *rest = scan(text_at(text, 0), "%*(Win32) :");
        const char *path = rest ? strpbrk(rest, "'\"") : NULL;
        struct span name =
            path ? span_between(path + 1, path + 1 + strcspn(path + 1, *path == '"' ? "\"" : "'")) : (struct span){0};
        bool is_program = span_ends_with(name, ".exe");
        if (!span_is_module_file(name) || (is_program && !is_first))
            return !is_first;
        struct module *module = text_module(text, name, text_number(text, 0));
        if (module)
            module->unloaded = has_any(rest, unloading);
        text->observation.starts_session |= is_program && module && !module->unloaded;
        text_advance(text, 1);
    }
}

/* Prose may stand before a frame. A name with spaces is a program's of two words, or has a capital in each word. */
static struct span module_before(const char *line, const char *end) {
    struct span whole = span_between(line, end);
    const char *word = line;
    int words = 1;
    bool is_title = true;
    for (const char *space = NULL; (space = memchr(word, ' ', (size_t)(end - word))); word = space + 1, words++)
        is_title &= ascii_is_upper(*word);
    bool has_stop = line + strcspn(line, ".,") < word;
    return !has_stop && (is_title || (words == 2 && span_ends_with(whole, ".exe"))) ? whole : span_between(word, end);
}

/* "app.exe!parse(int) Line 7", "lib.dll!00007ffa4f9e2c24()" or "00007ffa4f9e2c24()". Returns what follows the name. */
static const char *parse_place(const char *place, struct site *site) {
    *site = (struct site){0};
    const char *mark = memchr(place, '!', strcspn(place, "(:[\\"));
    const char *name = place;
    if (mark) {
        site->module = module_before(place, mark);
        if (site->module.length > LONGEST_MODULE || !span_is_module_file(site->module))
            return NULL;
        name = mark + 1;
    }
    const char *rest = scan(name, "%a", &site->address.value);
    site->address.known = rest && (mark || scan(rest, "()"));
    if (site->address.known)
        return rest;
    if (!mark)
        return NULL;
    site->function = function_name(name);
    /* Process viewers write no brackets, and offsets as WinDbg does. */
    if (scan(name + site->function.length, " + 0x"))
        return NULL;
    return site->function.length ? name + site->function.length : NULL;
}

static const char *after_tag(const char *line) {
    const char *rest = *line == '[' ? scan(line, "[%*]") : NULL;
    return rest ? rest : line;
}

static bool is_frame(const char *line) {
    struct site site;
    return line && parse_place(after_tag(line), &site);
}

/* A line in brackets stands for hidden frames or a transition, or warns of those below. */
static bool starts_frame(const char *line) {
    return is_frame(line) || (line && *line == '[' && !ascii_is_digit(line[1]) && !strchr(line, '@'));
}

static void read_source(struct site *site, const char *rest) {
    const char *parameters_end = strrchr(rest, ')');
    const char *source = strstr(rest, " at ");
    uint64_t number = 0;
    if (scan(source, " at %s(%d)%$", &site->file, &number) || scan(parameters_end, ") %w %d", NULL, &number) ||
        scan(rest, "%*) Line %d", &number))
        site->source_line = scan(parameters_end, ") +") ? 0 : number;
    if (!source || !site->source_line || !span_ends_with(span_of(source), ")"))
        site->file = (struct span){0};
    if (scan(parameters_end, ") + %x", &number))
        site->offset = (struct optional){number, site->function.length && !site->source_line};
}

static bool read_call_stack(struct text *text) {
    if (!is_frame(text_at(text, 0)) || (!starts_frame(text_at(text, 1)) && !strchr(text_at(text, 0), '(')))
        return false;
    struct incident *incident = text_begin(text, OBSERVATION_DETAIL, INCIDENT_SNAPSHOT);
    bool guessed = false;
    while (is_frame(text_at(text, 0)) || ((starts_frame(text_at(text, 0)) || is_elision(text_at(text, 0))) &&
                                          (is_frame(text_at(text, 1)) || is_frame(text_at(text, 2))))) {
        uint32_t line = text_number(text, 0);
        bool is_last = names_last_frame(span_of(text_at(text, 0)));
        const char *whole = is_last ? text_at(text, 0) : take_unwrapped(text, starts_frame);
        text_advance(text, is_last);
        struct site site;
        const char *rest = parse_place(after_tag(whole), &site);
        if (!rest) {
            guessed |= ascii_find(whole, ".dll]") || ascii_find(whole, ".exe]");
            continue;
        }
        read_source(&site, rest);
        struct frame frame = site_frame(text, &site, line);
        frame.is_inline = *whole == '[';
        frame.guessed = guessed;
        bool managed = frame.function && strchr(frame.function, '.') && !strstr(frame.function, "::") && *rest == '(';
        frame.runtime = managed ? RUNTIME_DOTNET : RUNTIME_NATIVE;
        text_add_frame(text, &incident->stack, frame);
        if (is_last)
            break;
    }
    set_kind_from_stack(incident);
    return true;
}

/* A flag, an arrow on the current thread, the id, the managed id, a category, a name, and the location. */
static const char *parse_thread_row(const char *line, uint64_t *id, bool *is_current) {
    *is_current = false;
    for (int words = 0; line && *line && words < MOST_LEADING_WORDS; words++, line = scan(line, "%w", NULL)) {
        const char *rest = scan(line, *line == '0' && ascii_lower(line[1]) == 'x' ? "0x%x %x" : "%d %d", id, NULL);
        if (rest)
            return rest[-1] == ' ' && strchr(line, ' ') < rest - 1 && !ascii_is_digit(*rest) ? rest : NULL;
        *is_current |= *line == '>';
    }
    return NULL;
}

static bool starts_thread_row(const char *line) {
    uint64_t id = 0;
    bool is_current = false;
    return parse_thread_row(line, &id, &is_current);
}

static bool parse_location(const char *columns, struct site *site) {
    const char *place = columns ? strrchr(columns, '!') : NULL;
    while (place > columns && place[-1] != ' ')
        place--;
    return place && parse_place(place, site);
}

/* How many lines wrapping made of the current row. */
static int row_lines(struct text *text) {
    for (int count = 1; count <= MOST_ROW_LINES; count++)
        if (starts_thread_row(text_at(text, count)))
            return count;
    const struct line *next = text_line(text, 1);
    return next && !next->after_blank && strchr(next->text, '!') ? 2 : 1;
}

static bool may_hold_location(struct text *text) {
    for (int distance = 0; distance < MOST_ROW_LINES && text_at(text, distance); distance++)
        if (strchr(text_at(text, distance), '!'))
            return true;
    return false;
}

static bool read_threads(struct text *text) {
    uint64_t id = 0;
    bool is_current = false;
    struct site site;
    const char *columns = may_hold_location(text) ? parse_thread_row(text_at(text, 0), &id, &is_current) : NULL;
    if (!columns || !starts_thread_row(text_at(text, row_lines(text))) ||
        !parse_location(text_passage(text, 0, row_lines(text)), &site))
        return false;
    struct incident *incident = text_begin(text, OBSERVATION_DETAIL, INCIDENT_SNAPSHOT);
    while (starts_thread_row(text_at(text, 0))) {
        uint32_t line = text_number(text, 0);
        int count = row_lines(text);
        columns = parse_thread_row(text_passage(text, 0, count), &id, &is_current);
        text_advance(text, count);
        struct thread *thread = text_add_thread(text, optional_of(id), line);
        if (!thread || !parse_location(columns, &site))
            continue;
        struct frame frame = site_frame(text, &site, line);
        text_add_frame(text, &thread->stack, frame);
        if (is_current) {
            incident->thread = thread->id;
            text_add_frame(text, &incident->stack, frame);
        }
    }
    incident->has_all_threads = true;
    return true;
}

const struct dialect dialect_studio_exception = {"Visual Studio", (const char *const[]){"0x", NULL}, read_exception, 0};

const struct dialect dialect_studio_short_exception = {"Visual Studio",
                                                       (const char *const[]){"has triggered a breakpoint",
                                                                             "breakpoint instruction (", "thrown: read",
                                                                             "thrown: write", NULL},
                                                       read_short_exception, 0};

const struct dialect dialect_studio_loads = {"Visual Studio", (const char *const[]){"(Win32)", NULL}, read_loads, 0};

const struct dialect dialect_studio_stack = {"Visual Studio call stack", (const char *const[]){"!", "()", NULL},
                                             read_call_stack, DIALECT_YIELDS};

const struct dialect dialect_studio_threads = {
    "Visual Studio threads", (const char *const[]){".dll!", ".exe!", "Thread", "0 0 ", NULL}, read_threads, 0};
