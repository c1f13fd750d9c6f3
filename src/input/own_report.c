#include "input/own_report.h"

#include "base/ascii.h"
#include "base/json_scan.h"
#include "base/utf.h"

enum {
    SNIFFED_SIZE = 64,
    VALUE_COLUMN = 14,
    MOST_BRACES_TRIED = 64,
    LONGEST_HEADLINE = 24, /* lines, on a narrow terminal */
    LONGEST_LINE = 1024,   /* of what is compared */
    LONGEST_LAST_LINE = 16 * 1024 * 1024,
};

/* What can follow the headline. A view that opens with another title or field adds it here; none is ever taken out. */
static const char *const titles[] = {"What is wrong, most frequent first",
                                     "Files with a fault",
                                     "Also found",
                                     "What to do",
                                     "Evidence",
                                     "Notes",
                                     "Groups, largest first",
                                     "Skipped (*)",
                                     "Addresses",
                                     "Cabinets",
                                     "Driver",
                                     "To find out more",
                                     "Unnamed samples by cause",
                                     NULL};
static const char *const fields[] = {"Culprit", "Code", "Status", "Windows", "Meaning", "What to do", NULL};

/* What else starts at the margin further down: titles, and the few paragraphs. A line that none of these fits is taken
 * for the user's, so a view that lacks its entry only makes -o ask for --force. */
static const char *const later_titles[] = {".NET",
                                           "Also in this input (*)",
                                           "Details",
                                           "Each cause",
                                           "Each group",
                                           "Errors",
                                           "Errors in DLLs that no program here needs in order to start",
                                           "Warnings",
                                           "Error handling that ran on top of it",
                                           "From the program to what stops it",
                                           "Less likely",
                                           "Members (*)",
                                           "Modules",
                                           "*odules (*)",
                                           "One digit away",
                                           "Other threads (*)",
                                           "Process and registers",
                                           "Runs",
                                           "Runs, until the interruption",
                                           "Saved, for inquest or a debugger",
                                           "Side-by-side assemblies",
                                           "*stack*, latest call first",
                                           "Stack of thread *",
                                           "The bad value's way, *",
                                           "The history of handle *",
                                           "The wait cycle",
                                           "The unnamed addresses with the most samples",
                                           "This machine, for this user",
                                           "Variables on the bad value's way",
                                           "What needs what",
                                           "What to do first",
                                           "When they happened",
                                           "Where * was thrown",
                                           "Where the error first arose, *",
                                           "Who waits for whom",
                                           "With the same number, perhaps by chance",
                                           "*.cab",
                                           NULL};
static const char *const paragraphs[] = {"(*verbose*)",
                                         "--verbose *",
                                         "`--verbose` *",
                                         "* more failure* no time.",
                                         "Which lock each thread wants *",
                                         "*% of the unnamed samples: *",
                                         "1 address: *",
                                         "* addresses: *",
                                         "thread *, thread *",
                                         "And * rarer or older kinds.",
                                         NULL};

/* Headlines that tell by themselves, since nothing need follow them. */
static const char *const headlines[] = {"* (*) will load*",
                                        "* failure* fall* into * group*",
                                        "No report: *",
                                        "There is nothing to group: *",
                                        "There is only one failure. *",
                                        "No failure is recorded here. *",
                                        "Of * programs and DLLs, *",
                                        "No known code matches *",
                                        "This machine's settings *",
                                        NULL};

bool own_report_opens_json(struct slice bytes) {
    struct json_scan scan = {.text = bytes};
    bool has_schema = false;
    bool has_answer = false;
    struct slice key;
    size_t start = 0;
    while (start < bytes.size && bytes.data[start] <= ' ')
        start++;
    if (!slice_starts_with(slice_from(bytes, start), "{"))
        return false;
    for (bool is_open = json_scan_object(&scan); is_open && json_scan_member(&scan, &key);) {
        has_answer |= JSON_KEY_IS(key, "input") || JSON_KEY_IS(key, "verdict") || JSON_KEY_IS(key, "codes");
        if (JSON_KEY_IS(key, "schema"))
            has_schema = json_scan_number(&scan).value > 0;
        else if (!(has_schema && has_answer))
            (void)json_scan_skip(&scan);
        if (has_schema && has_answer)
            return true;
    }
    return false;
}

/* The offset of the white space and brackets that end at `at`. */
static size_t before_opening(struct slice text, size_t at, bool crosses_lines) {
    while (at && (text.data[at - 1] == '[' || text.data[at - 1] <= ' ') && (crosses_lines || text.data[at - 1] != '\n'))
        at--;
    return at;
}

static bool last_line_is_json_report(struct slice text) {
    size_t start = before_opening(text, text.size, true);
    if (!start || !text.data || text.data[start - 1] != '}')
        return false;
    while (start && text.size - start < LONGEST_LAST_LINE && text.data[start - 1] != '\n')
        start--;
    return slice_starts_with(slice_from(text, start), "{\"schema\":") && own_report_opens_json(slice_from(text, start));
}

/* A report starts a line, or stands as we wrote it after a logger's prefix. */
static enum own_report find_json(struct slice text) {
    struct slice head = slice_part(text, 0, OWN_REPORT_HEAD);
    size_t tried = 0;
    for (size_t at = 0; head.data && at < head.size && tried < MOST_BRACES_TRIED; at++) {
        const uint8_t *brace = memchr(head.data + at, '{', head.size - at);
        if (!brace)
            break;
        at = (size_t)(brace - head.data);
        size_t before = before_opening(text, at, false);
        if (before && text.data[before - 1] != '\n' && !slice_starts_with(slice_from(text, at), "{\"schema\":"))
            continue;
        tried++;
        bool is_first = !before_opening(text, at, true);
        if (own_report_opens_json(slice_from(is_first ? text : head, at)))
            return is_first ? OWN_REPORT_JSON : OWN_REPORT_JSON_AFTER_TEXT;
    }
    return last_line_is_json_report(text) ? OWN_REPORT_JSON_AFTER_TEXT : OWN_REPORT_NONE;
}

/* Takes the next line off `text`, without its end and colours. A long one keeps its start and its last two bytes. */
static bool take_line(struct slice *text, char line[LONGEST_LINE]) {
    size_t length = 0;
    size_t at = 0;
    for (bool is_colour = false; at < text->size && text->data[at] != '\n'; at++) {
        char byte = (char)text->data[at];
        bool is_kept = !is_colour && byte != '\x1B' && byte != '\r';
        is_colour = byte == '\x1B' || (is_colour && byte != 'm');
        if (is_kept && length == LONGEST_LINE - 1) {
            line[length - 2] = line[length - 1];
            length--;
        }
        if (is_kept)
            line[length++] = byte;
    }
    line[length] = '\0';
    bool had_any = text->size != 0;
    *text = slice_from(*text, at + 1);
    return had_any;
}

static void take_filled_line(struct slice *text, char line[LONGEST_LINE]) {
    while (take_line(text, line) && !*line) {
    }
}

static bool is_title(const char *line) {
    return ascii_is_upper(*line) && ascii_matches_any(line, titles);
}

static bool is_any_title(const char *line) {
    return is_title(line) || ascii_matches_any(line, later_titles);
}

/* What follows the label, or NULL. */
static const char *after_field(const char *line, const char *before) {
    if (!ascii_starts_with(line, before))
        return NULL;
    line += strlen(before);
    for (const char *const *field = fields; *field; field++)
        if (strncmp(line, *field, strlen(*field)) == 0)
            return line + strlen(*field);
    return NULL;
}

/* "  Culprit     sepia.dll" */
static bool is_text_field(const char *line) {
    const char *rest = after_field(line, "  ");
    return rest && *rest == ' ' && rest + strspn(rest, " ") == line + VALUE_COLUMN;
}

/* `line` is the headline, in bold. That of an input which could not be read stands alone. */
static bool is_markdown(struct slice text, char line[LONGEST_LINE]) {
    bool names_input = ascii_starts_with(line, "**`");
    if (ascii_matches_any(line + strlen("**"), headlines))
        return true;
    take_filled_line(&text, line);
    return ascii_starts_with(after_field(line, "- **"), ":** ") || ascii_starts_with(line, "Made by inquest from ") ||
           (ascii_starts_with(line, "### ") && is_title(line + strlen("### "))) ||
           (names_input && (!*line || ascii_starts_with(line, "## ") || ascii_starts_with(line, "**`")));
}

/* A heading may name the input. Then comes the headline, and after it a field or a title. */
static bool is_rendered(struct slice text) {
    char line[LONGEST_LINE];
    take_filled_line(&text, line);
    if (strcmp(line, "<!DOCTYPE html>") == 0) {
        while (take_line(&text, line))
            if (ascii_starts_with(line, "<header hidden><span class=\"brand\">inquest</span>"))
                return true;
        return false;
    }
    if (ascii_matches(line, "=== * ===") || ascii_starts_with(line, "## "))
        take_filled_line(&text, line);
    if (ascii_starts_with(line, "**") && ascii_ends_with(line, "**"))
        return is_markdown(text, line);
    bool is_known = ascii_matches_any(line, headlines);
    for (size_t count = 0; *line && *line != ' ' && count < LONGEST_HEADLINE; count++)
        (void)take_line(&text, line);
    if (*line)
        return is_text_field(line);
    (void)take_line(&text, line);
    if (is_text_field(line) ||
        (is_known && (!*line || ascii_matches(line, "=== * ===") || ascii_matches(line, "--- * ---"))))
        return true;
    return (is_known ? is_any_title : is_title)(line) && take_line(&text, line) && ascii_starts_with(line, "  ");
}

static enum own_report kind_of_text(struct slice text) {
    enum own_report json = find_json(text);
    return !json && is_rendered(slice_part(text, 0, OWN_REPORT_HEAD)) ? OWN_REPORT_RENDERED : json;
}

enum own_report own_report_kind(struct slice bytes) {
    if (slice_starts_with(bytes, "\xFF\xFE")) {
        struct arena scratch = {0};
        const char *head = utf16_copy(&scratch, slice_part(bytes, 2, OWN_REPORT_HEAD));
        enum own_report kind = kind_of_text(slice_make(head, strlen(head)));
        arena_deinit(&scratch);
        return kind;
    }
    struct slice start = slice_part(bytes, 0, SNIFFED_SIZE);
    if (!start.size || slice_until_nul(start).size < start.size)
        return OWN_REPORT_NONE;
    return kind_of_text(slice_from(bytes, slice_starts_with(bytes, "\xEF\xBB\xBF") ? 3 : 0));
}

static bool is_markdown_part(const char *line) {
    static const char *const parts[] = {"- *",        "?. *",    "??. *", "|*|", "<details*><summary>*",
                                        "</details>", "### `*`", NULL};
    size_t level = strspn(line, "#");
    return ascii_matches_any(line, parts) || (level > 2 && line[level] == ' ' && is_any_title(line + level + 1));
}

/* How far lines that a view could have printed reach. */
static size_t rendered_length(struct slice text) {
    bool is_markdown = false;
    bool is_fenced = false;
    bool is_open = false;      /* in a headline or a paragraph, which may be wrapped */
    bool is_paragraph = false; /* which may have more lines after a sentence */
    bool is_signed = false;    /* a report has had its last line */
    char line[LONGEST_LINE];
    for (struct slice rest = text, from = text; take_line(&rest, line); from = rest) {
        bool is_fence = is_markdown && ascii_starts_with(line + strspn(line, " "), "```");
        is_fenced ^= is_fence;
        if (is_fence || is_fenced || !*line ||
            (!is_signed && (ascii_starts_with(line, "  ") || ascii_starts_with(line, "> ")))) {
            is_open = false;
        } else if (is_markdown && ascii_starts_with(line, "Made by inquest from ")) {
            is_signed = true;
        } else if (is_open || (!is_signed && (is_markdown ? is_markdown_part(line) : is_any_title(line)))) {
            is_open &= is_paragraph || !ascii_ends_with(line, ".");
        } else if ((!is_signed && ascii_matches_any(line, paragraphs)) || ascii_matches(line, "--- Group * ---")) {
            is_open = is_paragraph = !is_markdown && (strstr(line, ": ") || !strchr(".)", line[strlen(line) - 1]));
        } else if (is_rendered(slice_part(from, 0, OWN_REPORT_HEAD))) {
            is_markdown = *line == '*' || *line == '#';
            is_open = !is_markdown && !ascii_ends_with(line, ".");
            is_signed = is_paragraph = false;
        } else {
            return text.size - from.size;
        }
    }
    return text.size;
}

static size_t html_length(struct slice text) {
    size_t length = 0;
    char line[LONGEST_LINE];
    for (struct slice rest = text; take_line(&rest, line);)
        if (ascii_ends_with(line, "</article>") || (!*line && length + strlen("\r\n") >= text.size - rest.size))
            length = text.size - rest.size;
    return length;
}

static size_t json_length(struct slice text) {
    struct json_scan scan = {.text = text};
    for (char next; (next = json_scan_peek(&scan));) {
        size_t start = scan.at;
        if (strchr("[,]", next))
            scan.at++;
        else if (!own_report_opens_json(slice_from(text, start)) || !json_scan_skip(&scan).size || scan.failed)
            return start;
    }
    return scan.at;
}

struct slice own_report_rest(struct arena *arena, struct slice bytes) {
    struct slice text = utf8_of_marked(arena, bytes);
    enum own_report kind = arena->failed ? OWN_REPORT_NONE : own_report_kind(bytes);
    if (kind == OWN_REPORT_JSON)
        return slice_from(text, json_length(text));
    if (kind != OWN_REPORT_RENDERED)
        return bytes;
    return slice_from(text, slice_starts_with(text, "<!DOCTYPE") ? html_length(text) : rendered_length(text));
}
