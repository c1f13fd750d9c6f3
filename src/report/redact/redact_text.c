/* Running text, in one pass: quotations, URLs, paths, labelled values and tokens. */
#include "report/redact/redactor.h"

#include "base/ascii.h"

enum {
    MOST_DIGITS = 6, /* in a message; more may be an account, a card or a telephone */
    CODE_DIGITS = 8,
    LONGEST_VALUE = 200,
    LONGEST_SCHEME = 16,
};

/* What the tokens before say of the next one. */
enum expectation {
    EXPECT_ANYTHING,
    EXPECT_SECRET,    /* "password: " */
    EXPECT_VALUE,     /* "password ", unless the sentence goes on */
    EXPECT_TECHNICAL, /* "Version=", "error " */
};

struct scan {
    struct redactor *redactor;
    const char *start;
    const char *end;
    enum redact_voice voice;
    enum expectation expectation;
};

static bool consists_of(const char *start, const char *end, const char *set) {
    while (start < end && strchr(set, *start))
        start++;
    return start == end;
}

static size_t count_of(const char *start, const char *end, const char *set) {
    size_t count = 0;
    for (; start < end; start++)
        count += strchr(set, *start) != NULL;
    return count;
}

static bool follows(const struct scan *scan, const char *at, const char *words) {
    return (size_t)(at - scan->start) >= strlen(words) && ascii_starts_with(at - strlen(words), words);
}

static bool is_ours(const char *start, const char *end) {
    return redact_term(start, end) & TERM_HARMLESS;
}

/* The kinds of a label are those of its last word: "db.password", "X-Api-Key", "accessToken". */
static unsigned label_kinds(const char *start, const char *end) {
    const char *last = end;
    while (last > start && ascii_is_letter(last[-1]) && !(last < end && *last < 'a' && last[-1] >= 'a'))
        last--;
    unsigned whole = redact_term(start, end);
    return whole & TERM_TECHNICAL_KEY || last == start
               ? whole
               : whole | (redact_term(last, end) & (TERM_LABEL | TERM_SECRET_LABEL));
}

static bool opens_quote(const struct scan *scan, const char *at) {
    return redact_is_one_of(*at, scan->voice <= VOICE_OURS ? "\"" : "\"'`") && at + 1 < scan->end &&
           (at == scan->start || redact_is_one_of(at[-1], " \t\n([{<=:,"));
}

/* Our sentences quote messages that hold quotations of their own. A quotation that was cut short runs to the end. */
static const char *closing_quote(const struct scan *scan, const char *open) {
    size_t depth = 1;
    for (const char *at = open + 1; at < scan->end; at++) {
        if (*at != *open && !(*open == '`' && *at == '\''))
            continue;
        if (scan->voice == VOICE_OURS && opens_quote(scan, at))
            depth++;
        else if ((*at == '"' || !ascii_is_letter(at[1])) && !--depth)
            return at;
    }
    return scan->end;
}

static const char *put_quotation(struct scan *scan, const char *open) {
    const char *close = closing_quote(scan, open);
    redact_put(scan->redactor, open, open + 1);
    if (scan->expectation == EXPECT_SECRET || scan->expectation == EXPECT_VALUE)
        redact_put_hidden(scan->redactor);
    else if (scan->voice == VOICE_OURS && (is_ours(open + 1, close) || follows(scan, open, "the instruction ")))
        redact_put(scan->redactor, open + 1, close);
    else
        redact_put_text(scan->redactor, open + 1, close, scan->voice == VOICE_OURS ? VOICE_MESSAGE : VOICE_QUOTED);
    bool is_key =
        close + 1 < scan->end && close[1] == ':' && label_kinds(open + 1, close) & (TERM_LABEL | TERM_SECRET_LABEL);
    scan->expectation = is_key ? EXPECT_SECRET : EXPECT_ANYTHING;
    if (close < scan->end)
        redact_put(scan->redactor, close, close + 1);
    return close + (close < scan->end);
}

/* Of a URL that is not from our own advice, only the scheme stays. */
static const char *put_url(struct scan *scan, const char *start) {
    const char *colon = start;
    while (colon - start < LONGEST_SCHEME && ascii_is_letter(*colon))
        colon++;
    if (colon == start || scan->end - colon < 3 || !ascii_starts_with(colon, "://"))
        return start;
    const char *host = colon + strlen("://");
    const char *end = ascii_find_any(host, scan->end, " \t\r\n\"<>");
    while (end > host && redact_is_one_of(end[-1], ".,;:)'"))
        end--;
    if (is_ours(start, end) || (ascii_starts_with(start, "file:///") && host < scan->end)) {
        end = is_ours(start, end) ? end : host + 1;
        redact_put(scan->redactor, start, end);
    } else {
        if (is_ours(start, colon))
            redact_put(scan->redactor, start, host);
        redact_put_placeholder(scan->redactor, SUBJECT_ADDRESS, host, end);
    }
    return end;
}

/* "read/write", "/full" and a Go package are no paths. */
static const char *put_path(struct scan *scan, const char *start) {
    const char *end = redact_path_end(start, scan->end);
    if (end == start)
        return start;
    const char *first_end = ascii_find_any(start, end, " ");
    bool is_relative = !redact_is_one_of(*start, "\\/") && start[1] != ':';
    bool has_backslash = ascii_find_any(start, first_end, "\\") < first_end;
    bool is_pair = !has_backslash && count_of(start, first_end, "/") == 1 && start[1] != ':';
    bool is_code = scan->voice == VOICE_CODE && !has_backslash && (is_relative || is_pair);
    if (is_code || (is_pair && (is_ours(start, first_end) ||
                                (!count_of(start, first_end, ".") && (first_end == end || scan->voice == VOICE_OURS) &&
                                 redact_words_are_harmless(scan->redactor, start, first_end, scan->voice))))) {
        end = first_end;
    } else if (!is_ours(start, end) && redact_lessons(scan->redactor, start, end) != LESSON_CODE) {
        redact_put_path(scan->redactor, start, end);
        return end;
    }
    redact_put(scan->redactor, start, end);
    return end;
}

static bool is_ipv4(const char *start, const char *end) {
    const char *at = start;
    for (int part = 0; part < 4; part++) {
        if (part && (at == end || *at++ != '.'))
            return false;
        const char *digits = at;
        unsigned value = 0;
        while (at < end && at - digits <= 3 && ascii_is_digit(*at))
            value = value * 10 + (unsigned)(*at++ - '0');
        if (at == digits || value > 255)
            return false;
    }
    return at == end || *at != '.';
}

/* Of a network or a mailbox. An address of IPv4 has the shape of a version, which the report or a label must vouch for.
 */
static bool is_address(const struct scan *scan, const char *start, const char *end) {
    const char *sign = ascii_find_any(start, end, "@");
    if (sign > start && count_of(sign, end, ".") && ascii_is_letter(end[-1]))
        return !redact_extension(start, end) || scan->voice != VOICE_CODE;
    if (scan->voice == VOICE_CODE || scan->expectation == EXPECT_TECHNICAL ||
        redact_lessons(scan->redactor, start, end) == LESSON_CODE)
        return false;
    for (const char *at = start; at < end; at++)
        if ((at == start || redact_is_one_of(at[-1], ":-_@#")) && is_ipv4(at, end))
            return true;
    const char *zone = ascii_find_any(start, end, "%");
    const char *colon = ascii_find_any(start, zone, ":");
    while (colon + 1 < zone && colon[1] != ':')
        colon = ascii_find_any(colon + 1, zone, ":");
    return consists_of(start, zone, "0123456789abcdefABCDEF:.") && count_of(start, zone, "0123456789") &&
           (colon + 1 < zone || count_of(start, zone, ":") >= 5);
}

static bool is_harmless_number(const struct scan *scan, const char *start, const char *end) {
    if (scan->voice == VOICE_OURS || scan->expectation == EXPECT_TECHNICAL)
        return true;
    bool is_in_series = (start - scan->start > 1 && start[-1] == ' ' && ascii_is_digit(start[-2])) ||
                        (end[0] == ' ' && ascii_is_digit(end[1]));
    bool is_code = end - start == CODE_DIGITS && redact_is_one_of(*start, "8cCeE") && start[1] == '0';
    bool is_version = count_of(start, end, ".") > 1 && ascii_find_any(start, end, ".") - start <= 2 + (*start == 'v');
    if (is_code || is_version || ascii_starts_with(end, " bytes"))
        return true;
    return scan->voice == VOICE_MESSAGE && !is_in_series && count_of(start, end, "0123456789") <= MOST_DIGITS &&
           consists_of(start, end, "0123456789.:+-");
}

/* Whether it ends as System.IO.File does, and not as db.corp.local. */
static bool is_qualified_name(const char *start, const char *end) {
    const char *last = end;
    while (last > start && last[-1] != '.')
        last--;
    return ascii_is_upper(*last) && (end[-1] >= 'a' || count_of(start, end, "abcdefghijklmnopqrstuvwxyz"));
}

/* "LoadLibrary", "max_size", "0x10": a word that no sentence would hold. */
static bool looks_like_code(const char *start, const char *end) {
    size_t capitals = count_of(start + 1, end, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return (capitals && capitals + 1 < (size_t)(end - start)) || count_of(start, end, "._") ||
           ascii_starts_with(start, "0x");
}

/* Some extensions of source files are also countries' domains. */
static bool is_code_file(const char *start, const char *end) {
    return redact_extension(start, end) & TERM_CODE_EXTENSION &&
           !(count_of(start, end, ".") > 1 && end[-3] == '.' && end[-1] >= 'a');
}

static bool is_harmless_token(const struct scan *scan, const char *start, const char *end) {
    if (scan->voice == VOICE_CODE || redact_lessons(scan->redactor, start, end) == LESSON_CODE)
        return true;
    const char *file_end = ascii_find_any(start, end, "!+:");
    if (scan->voice == VOICE_OURS && file_end < end &&
        (*file_end == '!' || ascii_starts_with(file_end, "::") || ascii_starts_with(file_end, "+0x")))
        return true;
    if (is_code_file(start, file_end))
        return redact_words_are_harmless(scan->redactor, file_end, end, scan->voice);
    if (count_of(start, end, "0123456789") &&
        consists_of(start + (*start == 'v'), end, "0123456789abcdefABCDEF.:+-%TZ"))
        return is_harmless_number(scan, start, end) ||
               (!consists_of(start, end, "0123456789.:+-") && is_ours(start, end));
    bool is_dotted = count_of(start + 1, end, ".") && ascii_is_letter(end[-1]);
    if (is_dotted && !is_qualified_name(start, end))
        return is_ours(start, end);
    if (scan->voice == VOICE_QUOTED && *end != '=' && scan->expectation != EXPECT_TECHNICAL &&
        !looks_like_code(start, end))
        return false;
    if (scan->voice != VOICE_OURS && count_of(start, end, "0123456789") > MOST_DIGITS &&
        !ascii_starts_with(start, "0x"))
        return false;
    return redact_words_are_harmless(scan->redactor, start, end, scan->voice);
}

static enum expectation expectation_after(const struct scan *scan, const char *start, const char *end) {
    unsigned kinds = label_kinds(start, end);
    if (kinds & TERM_TECHNICAL_KEY)
        return EXPECT_TECHNICAL;
    if (scan->voice <= VOICE_OURS)
        return EXPECT_ANYTHING;
    bool has_sign = *end == ':' || (*end == ' ' && end[1] == '=' && end[2] != '=');
    if (kinds & (TERM_LABEL | TERM_SECRET_LABEL) && (has_sign || *start == '-'))
        return EXPECT_SECRET;
    return kinds & TERM_SECRET_LABEL && *end == ' ' ? EXPECT_VALUE : EXPECT_ANYTHING;
}

/* In a connection string a value can hold spaces, and ends at a semicolon. */
static const char *value_end(const struct scan *scan, const char *start) {
    if (redact_is_one_of(*start, "\"'")) {
        const char *close = closing_quote(scan, start);
        return close + (close < scan->end);
    }
    const char *stop =
        ascii_find_any(start, scan->end - start > LONGEST_VALUE ? start + LONGEST_VALUE : scan->end, ";=");
    if (stop < scan->end && *stop == ';')
        return stop;
    return scan->voice == VOICE_QUOTED && stop == scan->end ? stop : ascii_find_any(start, scan->end, " \t\r\n");
}

static const char *put_token(struct scan *scan, const char *start) {
    struct redactor *redactor = scan->redactor;
    const char *end = redact_token_end(start, scan->end);
    if (end == start || (*start == ':' && start[1] != ':'))
        return start;
    /* "token:abc" and "ld:a.dll" are two tokens each. */
    const char *colon = ascii_find_any(start, end, ":");
    if (colon < end && colon > start && colon[1] != ':' &&
        (label_kinds(start, colon) & (TERM_LABEL | TERM_SECRET_LABEL) || is_code_file(colon, end)))
        end = colon;
    /* What was cut short has lost the shape that would give it away. */
    bool is_cut = scan->voice > VOICE_OURS && ascii_starts_with(end, "...") && !is_ours(start, end);
    if (!is_cut && is_address(scan, start, end))
        redact_put_placeholder(redactor, SUBJECT_ADDRESS, start, end);
    else if (!is_cut && is_harmless_token(scan, start, end))
        redact_put(redactor, start, end);
    else if (!is_cut && redact_extension(start, end) & TERM_EVIDENCE_EXTENSION)
        redact_put_file_name(redactor, start, end);
    else
        redact_put_hidden(redactor);
    if (scan->expectation != EXPECT_VALUE)
        scan->expectation = expectation_after(scan, start, end);
    if (scan->voice == VOICE_OURS || scan->expectation == EXPECT_TECHNICAL || scan->end - end < 2 || *end != '=' ||
        redact_is_one_of(end[1], "= ("))
        return end;
    redact_put(redactor, end, end + 1);
    redact_put_hidden(redactor);
    scan->expectation = EXPECT_ANYTHING;
    return value_end(scan, end + 1);
}

/* What a label has announced goes whatever it looks like, and so does what follows "Bearer" in it. */
static const char *put_labelled_value(struct scan *scan, const char *start) {
    if (scan->expectation == EXPECT_ANYTHING || scan->expectation == EXPECT_TECHNICAL)
        return start;
    const char *word_end = redact_token_end(start, scan->end);
    unsigned kinds = redact_term(start, word_end);
    if (redact_is_one_of(*start, " \t\r\n:=") || (scan->expectation == EXPECT_VALUE && kinds & TERM_LINKING_WORD))
        return start;
    redact_put_hidden(scan->redactor);
    scan->expectation = kinds & TERM_SECRET_LABEL && *word_end == ' ' ? EXPECT_SECRET : EXPECT_ANYTHING;
    return ascii_find_any(start, scan->end, " \t\r\n");
}

/* Most of a report is words of our own between spaces, which none of the rules above touches. */
static const char *put_own_word(struct scan *scan, const char *start) {
    const char *end = start;
    while (scan->voice == VOICE_OURS && end < scan->end && ascii_is_letter(*end))
        end++;
    unsigned kinds = end < scan->end && *end == ' ' ? redact_term(start, end) : 0;
    if (!(kinds & TERM_HARMLESS) || kinds & TERM_TECHNICAL_KEY)
        return start;
    scan->expectation = EXPECT_ANYTHING;
    redact_put(scan->redactor, start, end + 1);
    return end + 1;
}

static const char *put_next(struct scan *scan, const char *at) {
    if (opens_quote(scan, at) && scan->voice != VOICE_QUOTED)
        return put_quotation(scan, at);
    const char *next = put_labelled_value(scan, at);
    if (next == at)
        next = put_own_word(scan, at);
    if (next == at && *at != ' ')
        next = put_url(scan, at);
    if (next == at && *at != ' ')
        next = put_path(scan, at);
    if (next == at && (next = redact_placeholder_end(at, scan->end)) > at)
        redact_put(scan->redactor, at, next);
    if (next == at)
        next = put_token(scan, at);
    if (next > at)
        return next;
    do
        next++;
    while (next < scan->end && redact_is_one_of(*at, ".:!") && redact_is_one_of(*next, ".:!"));
    redact_put(scan->redactor, at, next);
    return next;
}

void redact_put_text(struct redactor *redactor, const char *start, const char *end, enum redact_voice voice) {
    struct scan scan = {redactor, start, end, voice, EXPECT_ANYTHING};
    for (const char *at = start; at < end;)
        at = put_next(&scan, at);
}

static const char *argument_end(const char *start, const char *end) {
    for (bool is_quoted = false; start < end && (is_quoted || *start != ' '); start++)
        is_quoted ^= *start == '"' && start[-1] != '\\';
    return start;
}

static const char *put_program(struct redactor *redactor, const char *start, const char *end) {
    bool is_quoted = *start == '"';
    const char *stop = ascii_find_any(start + is_quoted, end, is_quoted ? "\"" : " ");
    const char *path_end = is_quoted ? stop : redact_path_end(start, end);
    /* Windows lets a path with spaces go unquoted. */
    if (path_end > stop && !count_of(start, stop, ".") && ascii_starts_with(path_end - strlen(".exe"), ".exe"))
        stop = path_end;
    redact_put(redactor, start, start + is_quoted);
    redact_put_path(redactor, start + is_quoted, stop);
    if (is_quoted && stop < end)
        redact_put(redactor, stop, stop + 1);
    return stop + (is_quoted && stop < end);
}

/* The program and the names of its switches stay. A value can stand right after a short switch, as in -psecret, so only
 * harmless words pass for names. */
void redact_put_command_line(struct redactor *redactor, const char *start, const char *end) {
    for (const char *at = put_program(redactor, start, end); (at += strspn(at, " ")) < end;) {
        const char *stop = argument_end(at, end);
        const char *name_end = ascii_find_any(at, stop, "=:");
        buffer_append_char(&redactor->out, ' ');
        if (!redact_is_one_of(*at, "-/") || count_of(at + 1, name_end, "/\\\"0123456789") ||
            !redact_words_are_harmless(redactor, at, name_end, VOICE_QUOTED)) {
            redact_put_hidden(redactor);
        } else {
            redact_put(redactor, at, name_end + (name_end < stop));
            if (name_end < stop)
                redact_put_hidden(redactor);
        }
        at = stop;
    }
}
