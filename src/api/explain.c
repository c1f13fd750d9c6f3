#include "api/context.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "codes/spelling.h"
#include "os/system_message.h"
#include "report/json/code_json.h"
#include "symbols/store.h"

#include <string.h>

/* A mistyped number or a part of a name counts, so that it gets an answer of its own. */
static bool is_code_or_name(const char *query) {
    struct spelling spelling;
    struct code code;
    if (spelling_parse(query, &spelling) || code_by_name(query, &code))
        return true;
    return !strchr(query, ' ') && (ascii_matches(query, "0x?*") || ascii_matches(query + strspn(query, "_"), "*_*"));
}

/* Whether the queries are the words of one message that was typed without quotes. */
static bool is_one_message(const char *const *queries, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!is_code_or_name(queries[i]))
            return true;
    return false;
}

/* Returns whether anything matched. */
static void explain(struct document *document, json_t *codes, struct arena *arena, const char *query) {
    struct code_answer answer;
    code_answer(query, &answer);
    for (size_t i = 0; i < answer.matches.count; i++) {
        struct code_match *match = &answer.matches.items[i];
        enum code_family family = match->code.family;
        if (family == CODE_NTSTATUS || family == CODE_WIN32 || family == CODE_HRESULT || family == CODE_WINSOCK)
            match->system_text = system_message(arena, match->code.value, family == CODE_NTSTATUS);
    }
    code_json_add(document, codes, query, &answer);
}

inq_status inq_explain_codes(inq_context *context, const char *const *queries, size_t count, inq_report **report) {
    if (!report_can_start(context, queries, count, report))
        return INQ_BAD_ARGUMENT;

    struct arena arena = {0};
    struct document document;
    document_start(&document);
    json_t *codes = document_array(&document, document.root, "codes");
    if (is_one_message(queries, count)) {
        struct buffer message = {0};
        for (size_t i = 0; i < count; i++)
            buffer_printf(&message, "%s%s", i ? " " : "", queries[i]);
        explain(&document, codes, &arena, buffer_finish(&message, &arena));
    } else {
        for (size_t i = 0; i < count; i++)
            explain(&document, codes, &arena, queries[i]);
    }
    if (symbol_store_next_path_problem(context->store, &arena, &(size_t){0}))
        document_array(&document, document.root, "notes");
    document.failed = document.failed || arena.failed;
    arena_deinit(&arena);
    return report_note_symbol_path(context, report_create(&document, report), report);
}
