#include "read/text/frames.h"

#include "base/ascii.h"
#include "knowledge/knowledge.h"

enum {
    LONGEST_MODULE = 100,
    SHORTEST_BASE = 6,
    MOST_WRAPS = 24, /* `kP` gives each parameter a line */
    MOST_LOOSE_WRAPS = 2,
    SHORTEST_WRAPPED = 12,
};

static bool is_module_character(char character) {
    return ascii_is_letter_or_digit(character) || (uint8_t)character >= 0x80 || character == '_' || character == '.' ||
           character == '-';
}

struct span function_name(const char *text) {
    const char *at = text;
    for (int depth = 0; *at; at++) {
        if (*at == 'o' && (at == text || at[-1] == ':') && scan(at, "operator")) {
            at += strlen("operator");
            at += scan(at, "()") ? 2 : strspn(at, "<>=-+*[]!");
            at += strcspn(at, "(+[");
            at--;
            continue;
        }
        if (ascii_is_letter(*at))
            continue;
        if (*at == '<' || *at == '`' || (*at == '(' && (at == text || at[-1] == ':')))
            depth++;
        else if (depth && (*at == '>' || *at == ')' || (*at == '\'' && at[-1] != ' ' && at[1] != '\'')))
            depth--;
        else if ((at[0] == '+' && at[1] == '0' && at[2] == 'x') || (!depth && (*at == '(' || *at == ' ' || *at == '+')))
            break;
    }
    return span_between(text, at);
}

/* Debuggers tell two modules of one name apart by adding the base: ntdll_77a50000. */
static struct span without_base(struct span module) {
    size_t digits = 0;
    while (digits < module.length && ascii_hex_value(module.start[module.length - digits - 1]) >= 0)
        digits++;
    if (digits >= SHORTEST_BASE && digits + 1 < module.length && span_ends_with(module, "0000") &&
        module.start[module.length - digits - 1] == '_' && !ascii_starts_with(module.start, "image0"))
        module.length -= digits + 1;
    return module;
}

static const char *parse_module(const char *text, struct site *site) {
    const char *end = text;
    if (*text == '<') {
        site->unloaded = true;
        return scan(text, "<Unloaded_%s>", &site->module);
    }
    while (end - text < LONGEST_MODULE && is_module_character(*end))
        end++;
    site->module = without_base(span_between(text, end));
    return end > text ? end : NULL;
}

static void parse_source(const char *rest, struct site *site) {
    const char *source = rest ? strrchr(rest, '[') : NULL;
    if (!scan(source, "[%s@ %d]", &site->file, &site->source_line)) {
        site->file = (struct span){0};
        site->source_line = 0;
    }
}

bool site_parse(const char *text, struct site *site) {
    *site = (struct site){0};
    uint64_t number = 0;
    if (!text)
        return false;
    if (text[0] == '0' && text[1] == 'x' && scan(text, "%x", &number)) {
        site->address = optional_of(number);
        return true;
    }
    const char *rest = parse_module(text, site);
    if (rest && *rest == '!' && rest[1] && !strchr(" !=\"',)", rest[1]) && !scan(rest, "!$(")) {
        site->function = function_name(rest + 1);
        rest = site->function.start + site->function.length;
        const char *offset = strstr(rest, "+0x");
        rest = offset ? offset : rest;
    } else if (rest && scan(rest, "! ??")) { /* a linker's name for code that it moved */
        site->function = span_between(rest + 1, rest + strcspn(rest, "+"));
        rest += strcspn(rest, "+");
    } else if (!scan(rest, "+%x", NULL) && !scan(rest, " + 0x%x", NULL)) {
        return false;
    }
    if (scan(rest, " + %x", &number))
        site->offset = optional_of(number);
    parse_source(rest, site);
    return true;
}

/* On x86, public symbols show the calling convention: _Sleep@4, @Thunk@12. */
static struct span without_decoration(struct span name) {
    size_t length = name.length;
    while (length && ascii_is_digit(name.start[length - 1]))
        length--;
    if (length < strlen("_f@") || length == name.length || name.start[length - 1] != '@' || !strchr("_@", *name.start))
        return name;
    return (struct span){name.start + 1, length - 2};
}

struct frame site_frame(struct text *text, const struct site *site, uint32_t line) {
    struct frame frame = {
        .address = site->address,
        .module = text_module(text, site->module, line),
        .function = text->is_dropping ? NULL : span_copy(text->arena, without_decoration(site->function)),
        .file = text->is_dropping ? NULL : span_copy(text->arena, site->file),
        .source_line = (uint32_t)site->source_line,
        .line = line,
    };
    *(frame.function ? &frame.function_offset : &frame.offset) = site->offset;
    if (frame.module)
        frame.module->unloaded |= site->unloaded;
    return frame;
}

void set_fault_frame(struct text *text, struct frame frame) {
    struct incident *incident = &text->observation.incident;
    incident->fault.address = frame.address;
    incident->fault.module = frame.module;
    incident->fault.offset = frame.offset;
    incident->fault.line = frame.line;
    if (incident->stack.frames.count <= 1) {
        incident->stack.frames.count = 0;
        text_add_frame(text, &incident->stack, frame);
    }
}

void set_fault_access(struct fault *fault, const char *words) {
    static const struct {
        enum access access;
        const char *stems[14];
    } verbs[] = {
        {ACCESS_READ,
         {"read", "lesen", "lecture", "leer", "lettura", "ler o", "leitura", "чтени", "odczyt", "读取", "讀取", "読み",
          "읽"}},
        {ACCESS_WRITE,
         {"writ", "schreib", "écriture", "escri", "scrittura", "grava", "запис", "zapis", "写入", "寫入", "書き",
          "기록"}},
        {ACCESS_EXECUTE,
         {"execut", "ausführ", "exécution", "ejecu", "esecu", "исполнени", "выполнени", "执行", "実行"}},
    };
    for (size_t i = 0; i < COUNT_OF(verbs) && !fault->access; i++)
        for (const char *const *stem = verbs[i].stems; *stem && !fault->access; stem++)
            if (ascii_find(words, *stem))
                fault->access = verbs[i].access;
    uint64_t target = 0;
    if (scan(words, "%*0x%x", &target) || scan(words, "%*address %a", &target) || scan(words, "%*location %a", &target))
        fault->target = optional_of(target);
}

void set_bugcheck(struct incident *incident, struct optional code, uint32_t line) {
    incident->kind = INCIDENT_BUGCHECK;
    incident->kernel_mode = true;
    incident->has_exception = false;
    incident->exception.code = (struct optional){0};
    incident->code = (struct optional){code.value & UINT32_MAX, code.known};
    incident->records.bugcheck.line = line;
}

void set_kind_from_stack(struct incident *incident) {
    enum {
        DEEPEST = 64
    };
    for (size_t i = 0; i < incident->stack.frames.count && i < DEEPEST && incident->kind != INCIDENT_BUGCHECK; i++) {
        const struct frame *frame = &incident->stack.frames.items[i];
        role_set roles = knowledge_function_roles(frame->function);
        if ((roles & ROLE_KERNEL_TRAP) && frame->module && (!incident->code.known || (roles & ROLE_BUGCHECK)))
            set_bugcheck(incident, (struct optional){0}, frame->line);
        else if (incident->kind == INCIDENT_SNAPSHOT && (roles & ROLE_FAILING))
            incident->kind = INCIDENT_CRASH;
    }
}

static int open_brackets(const char *line) {
    int open = 0;
    for (; *line; line++)
        open += (*line == '(') + (*line == '[') - (*line == ')') - (*line == ']');
    return open;
}

bool names_last_frame(struct span words) {
    static const char name[] = "RtlUserThreadStart";
    const char *at = words.length ? ascii_find_within(words.start, words.length, name) : NULL;
    if (!at)
        return false;
    char after = at[strlen(name)];
    at -= at > words.start && at[-1] == '_';
    return (at == words.start || at[-1] == '!') && !ascii_is_letter_or_digit(after) && after != '_' && after != '$';
}

bool is_elision(const char *line) {
    const char *word = line ? line + strspn(line, "[(<. ") : NULL;
    const char *rest = scan(word, "snip") ? word + strlen("snip") : scan(word, "…") ? word + strlen("…") : word;
    return rest != line && !rest[strspn(rest, "])>. ")];
}

static bool is_sequel(const char *line) {
    return *line == '[' || scan(line, "(FPO") || scan(line, "from %*.dll") || scan(line, "from%$") ||
           scan(line, "at %*:") || scan(line, "at %*\\");
}

/* Whether wrapping may have broken the rest of an item off this line. */
static bool may_be_cut(const char *line) {
    size_t length = strlen(line);
    const char *plus = strrchr(line, '+');
    return length >= SHORTEST_WRAPPED && line[length - 1] != ']' && !scan(plus, "+0x%x%$", NULL);
}

static bool is_double_spaced(struct text *text) {
    for (int distance = -1; distance <= 3; distance++) {
        const struct line *line = text_line(text, distance);
        if (line && !line->after_blank && line->number > 1)
            return false;
    }
    return true;
}

/* An open bracket or a known sequel shows a wrap. So do a few lines that stand tight between two items. */
const char *take_unwrapped(struct text *text, bool (*starts_item)(const char *line)) {
    int count = 1;
    for (int open = open_brackets(text_at(text, 0)); count <= MOST_WRAPS; count++) {
        const char *line = text_at(text, count);
        struct span before = span_of(text_at(text, count - 1));
        bool is_awaited =
            open > 0 || span_ends_with(before, ") from") || span_is(before, "from") || span_ends_with(before, ") at");
        if (!line || !(is_awaited || is_sequel(line)) || starts_item(line) || is_elision(line))
            break;
        open += open_brackets(line);
    }
    bool is_spaced = is_double_spaced(text);
    for (int i = count; i < count + MOST_LOOSE_WRAPS && may_be_cut(text_at(text, i - 1)); i++) {
        const struct line *line = text_line(text, i);
        const struct line *next = text_line(text, i + 1);
        if (!next || (!is_spaced && (line->after_blank || next->after_blank)) || starts_item(line->text) ||
            is_elision(line->text) || span_ends_with(span_of(line->text), ":") ||
            scan(line->text, "%d:%d>", NULL, NULL))
            break;
        if (starts_item(next->text)) {
            count = i + 1;
            break;
        }
    }
    const char *whole = text_passage(text, 0, count);
    text_advance(text, count);
    return whole;
}

int find_behind(struct text *text, int count, const char *part) {
    for (int distance = -1; distance >= -count && text_at(text, distance); distance--)
        if (strstr(text_at(text, distance), part))
            return distance;
    return 0;
}

uint64_t announced_code(struct text *text, uint64_t breakpoint) {
    uint64_t code = 0;
    int distance = find_behind(text, 3, "Critical error detected");
    if (distance && scan(text_at(text, distance), "%*detected %a", &code))
        return code;
    distance = find_behind(text, LINES_BEHIND, "VERIFIER STOP");
    return distance && !find_behind(text, -distance, " - code ") ? VERIFIER_STOP : breakpoint;
}
