/* Loggers put the same few parts in many orders:
 *
 *     [1] 0x7FFC3B1A19B7 Lantern.dll+00319B7          atio6axx.dll :0x00007FFB51B90D10 DrvPresentBuffers
 *     00007FFAD8919955 (Gui): view.cpp (88): draw     #2 0x7ff71b2a1133 in main D:\src\main.c:35
 *     3: codec!decode+0x1c [decode.c @ 7]             at Player::next (player.cpp:240) */
#include "read/text/general_frame.h"

#include "base/path.h"
#include "read/records/shapes.h"

enum {
    SHORTEST_ADDRESS = 8,
    SHORTEST_MARKED_ADDRESS = 5, /* after 0x */
    MOST_COLUMNS = 8,
    LONGEST_NAME = 120,
    BASE_ALIGNMENT = 0x1000,
};

static const char *skip_signs(const char *at, const char *signs) {
    return at + strspn(at, signs);
}

static const char *take_number(const char *line, uint64_t *number) {
    static const char *const forms[] = {"[ %d ]", "# %d", "=> %d", "( %d )", "frame # %d", "frame %d", "%d"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        bool may_fit = *forms[i] == '%' || *forms[i] == ascii_lower(*line);
        const char *rest = may_fit ? scan(line, forms[i], number) : NULL;
        if (rest && *number < 10000 && rest - line < (long)sizeof "frame #9999 " && (i < 6 || rest - line <= 5) &&
            (rest[-1] == ' ' || rest[-1] == ']' || (*rest && strchr(":.)", *rest) && !ascii_is_digit(rest[1]))))
            return skip_signs(rest, ":.)#- ");
    }
    return NULL;
}

struct optional general_frame_number(const char *line) {
    uint64_t number = 0;
    return line && take_number(line, &number) ? optional_of(number) : (struct optional){0};
}

static const char *take_address(const char *at, uint64_t *address) {
    at += *at == '[' || *at == '(';
    unsigned digits = scan_hex_digits(at);
    const char *rest =
        digits >= (scan(at, "0x") ? SHORTEST_MARKED_ADDRESS : SHORTEST_ADDRESS) ? scan(at, "%x", address) : NULL;
    return rest && (rest[-1] == ' ' || !*rest || strchr(":])", *rest)) ? skip_signs(rest, ":]) -|") : NULL;
}

bool general_is_name(struct span name) {
    const char *file = name.start;
    for (size_t i = 0; i < name.length; i++)
        file = name.start[i] == '\\' || name.start[i] == '/' ? name.start + i + 1 : file;
    struct span last = {file, name.length ? (size_t)(span_end(name) - file) : 0};
    for (size_t i = 0; i < last.length; i++)
        if (strchr("<>?:\"*=|", file[i]))
            return false;
    return last.length && last.length < LONGEST_NAME && *file != '(' && !span_is(last, "unknown") &&
           !span_is(last, "null") && !span_is(last, "UnknownModule") && !scan(file, "0x%x", NULL);
}

struct span general_module(const char *text) {
    for (const char *dot = strchr(text, '.'); dot; dot = strchr(dot + 1, '.')) {
        const char *end = dot + 1;
        while (end - dot < 6 && ascii_is_letter_or_digit(*end))
            end++;
        const char *start = dot;
        while (start > text && dot - start < LONGEST_NAME && !strchr(" \\/()[]<>\"'`,:=|@", start[-1]))
            start--;
        if (shape_is_word_character(*end) || (*end == '.' && ascii_is_letter(end[1])) ||
            !span_is_module_file(span_between(start, end)))
            continue;
        for (const char *path = text; start > text && strchr("\\/", start[-1]) && path < start; path++)
            if (shape_is_path_start(text, path))
                start = path;
        return span_between(start, end);
    }
    return (struct span){0};
}

static bool is_source_file(struct span name) {
    static const char *const extensions[] = {".c",  ".cc",  ".cpp", ".cxx", ".h",  ".hpp", ".hxx", ".inl", ".rs",
                                             ".go", ".pas", ".zig", ".asm", ".mm", ".d",   ".f90", ".ixx", ".swift"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (span_ends_with(name, extensions[i]))
            return true;
    return false;
}

/* Sets the site's file and line, and returns the whole of that part. */
static struct span find_source(const char *text, struct site *site) {
    static const char *const forms[] = {":%d",       " ( %d",       " @ %d",    ":line %d",
                                        ", line %d", "\", line %d", " line %d", " [%d]"};
    for (const char *dot = strchr(text, '.'); dot; dot = strchr(dot + 1, '.')) {
        const char *end = dot + 1;
        while (end - dot < 7 && ascii_is_letter_or_digit(*end))
            end++;
        const char *after = NULL;
        for (size_t i = 0; !after && is_source_file(span_between(dot, end)) && i < COUNT_OF(forms); i++)
            after = scan(end, forms[i], &site->source_line);
        if (!after)
            continue;
        const char *start = dot;
        while (start > text && !strchr(" ([<\"", start[-1]))
            start--;
        for (const char *path = start; !shape_is_path_start(text, start) && path-- > text && *path != '!';)
            start = shape_is_path_start(text, path) ? path : start;
        site->file = span_between(start, end);
        return span_between(start, after);
    }
    site->source_line = 0;
    return (struct span){0};
}

/* A name of code at `at`. Words such as "Symbols not available" are none. */
static struct span take_function(const char *at, struct site *site) {
    at = skip_signs(at, " :-|,()]>");
    at = scan(at, "in ") && at[2] == ' ' ? at + 3 : at;
    if (!ascii_is_letter(*at) && *at != '_' && *at != '`' && *at != '<' && *at != '~')
        return (struct span){0};
    struct span name = function_name(at);
    const char *rest = span_end(name);
    bool is_plain = strcspn(at, "_:") >= name.length && *rest != '(' && *rest != '+';
    bool is_sentence = is_plain && *rest == ' ' && ascii_is_letter(rest[1]) && !scan(rest, " at ") &&
                       !shape_is_path_start(rest, rest + 1) && !site->file.length;
    if (is_sentence || !name.length || span_is(name, "unknown") || span_is(name, "<unknown>") ||
        span_is(name, "UnknownFunction") || span_is_module_file(name) || name.start == site->file.start ||
        (name.start < site->file.start && span_end(name) > site->file.start))
        return (struct span){0};
    uint64_t offset = 0;
    if (!site->offset.known &&
        (scan(rest, " + 0x%x", &offset) || scan(rest, " (0x%x)", &offset) || scan(rest, "() + 0x%x", &offset)))
        site->offset = optional_of(offset);
    return name;
}

/* What follows a module: an offset, an address, a function, or several. */
static void take_place(const char *at, struct site *site) {
    uint64_t number = 0;
    at += *at == ')' || *at == ']' || *at == '\'' || *at == '"' || *at == '>';
    if (scan(at, " + %x", &number) || scan(at, " (+%x)", &number) || scan(at, " @ %x", &number)) {
        /* A function after an offset is a nearest export, a disassembler's label, or an instruction. */
        *(number > INT32_MAX ? &site->address : &site->offset) = optional_of(number);
        return;
    }
    struct span name = {0};
    if (*at == '(' && scan(at, "(%s+0x%x)", &name, &number) && !memchr(name.start, ' ', name.length)) {
        site->function = name;
        site->offset = optional_of(number);
        return;
    }
    const char *next = skip_signs(at, " !:");
    const char *rest = take_address(next, &number);
    if (rest && !scan(rest, "+ %x", &site->offset.value))
        site->address = optional_of(number);
    else if (rest)
        site->offset.known = true;
    if (!site->offset.known && (*at == '!' || *at == ' ' || *at == ':' || !*at))
        site->function = take_function(rest ? rest : next, site);
    if (*at == '!' && !rest && !site->function.length && ascii_is_letter(at[1]) && !scan(at, "!Unknown"))
        site->function = function_name(at + 1);
}

/* A module without an extension: "codec!decode", "codec+0x1a2b", "(codec)". Returns its end. */
static const char *take_bare_module(const char *at, struct site *site) {
    const char *start = at + (*at == '(' && site->address.known);
    const char *end = start;
    while (shape_is_word_character(*end) || (end > start && (*end == '-' || *end == '.')))
        end++;
    bool is_module =
        end > start && (start > at ? *end == ')'
                                   : (*end == '!' && end[1] && end[1] != ' ') || scan(end, " (+0x%x)", NULL) ||
                                         (site->address.known && scan(end, " (0x%a)", NULL)));
    if (is_module || (end > start && scan(end, "+0x%x%$", NULL)))
        site->module = span_between(start, end);
    return site->module.length ? end : NULL;
}

/* With `wants_site`, a line that is no frame still gives what it has of one. */
static enum frame_shape read_frame(const char *line, struct site *site, bool wants_site) {
    *site = (struct site){0};
    uint64_t number = 0;
    if (!line)
        return FRAME_NONE;
    const char *at = take_number(line, &number);
    bool is_numbered = at != NULL;
    at = at ? at : line;
    if (scan(at, "at ") && at[2] == ' ') {
        at += strlen("at ");
        is_numbered = true;
    }
    size_t columns = 0;
    for (const char *rest; columns < MOST_COLUMNS && (rest = take_address(at, &number)); at = rest, columns++)
        site->address = (struct optional){number, !columns};
    bool is_base = columns && number % BASE_ALIGNMENT == 0 && columns <= 2;
    at = columns && scan(at, "in ") && at[2] == ' ' ? at + strlen("in ") : at;
    const char *after_unknown = *at == '<' ? scan(at, "<unknown>") : NULL;
    struct span source = find_source(at, site);
    struct span file = general_module(at);
    bool leads = file.length && file.start - at <= 1;
    const char *rest = leads ? span_end(file) : take_bare_module(at, site);
    if (leads)
        site->module = file;
    if (!wants_site && !rest && !is_numbered && !columns && !source.length)
        return FRAME_NONE;
    if (rest) {
        const char *after_source = scan(rest, "): (filename not available):");
        if (!after_source && source.length && source.start - rest <= (long)strlen("): ("))
            after_source = span_end(source);
        take_place(after_source ? skip_signs(after_source, "):") - 1 : rest, site);
        if (after_source && !site->function.length)
            site->function = take_function(after_source, site);
    } else if (!after_unknown) {
        site->function = take_function(
            source.length && (source.start - at <= 1 || source.start == scan(at, "File \"")) ? span_end(source) : at,
            site);
        /* The module can come last: "decode+0x1c (codec.dll)", "in decode (C:\app\codec.dll+0x1040)". */
        bool is_near = file.length && (site->function.length ? file.start > span_end(site->function) : columns > 0);
        site->module = is_near ? file : site->module;
        if (is_near && !site->function.length)
            take_place(span_end(file), site);
    }
    if (!general_is_name(site->module))
        site->module = (struct span){0};
    if (site->function.length && site->offset.known && !site->module.length)
        site->offset.known = false;
    bool has_place = site->function.length || site->offset.known;
    bool is_marked = is_numbered || columns;
    if (site->module.length && rest &&
        (has_place ? is_marked || site->address.known || *rest == '!' || site->offset.known
                   : site->address.value % BASE_ALIGNMENT))
        return FRAME_STRONG;
    if (site->function.length && (is_marked ? site->file.length || site->module.length || (is_numbered && columns)
                                            : site->file.length && site->module.length))
        return FRAME_STRONG;
    bool is_code = site->function.length && (site->file.length || (is_marked && (columns || strstr(line, "::"))));
    return is_code || (columns && !is_base && (is_numbered || site->module.length || after_unknown)) ||
                   (columns && after_unknown) || (is_numbered && leads && !*rest)
               ? FRAME_WEAK
               : FRAME_NONE;
}

enum frame_shape general_frame(const char *line, struct site *site) {
    return read_frame(line, site, true);
}

enum frame_shape general_frame_shape(const char *line) {
    struct site site;
    return read_frame(line, &site, false);
}

bool general_marks_failing_thread(const char *heading) {
    static const char *const marks[] = {"crashed",  "crashing",  "faulting",         "faulted", "current thread",
                                        "[running", "exception", "[syscall, locked", "failing", NULL};
    return shape_phrase(heading, marks) != NULL;
}
