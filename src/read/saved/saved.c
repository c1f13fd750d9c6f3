#include "read/saved/saved.h"

#include "read/saved/parts.h"

enum {
    MOST_INCIDENTS = 32768 /* twice what the longest `inquest run` can write */
};

static void read_incidents(struct json_scan *scan, struct familiar *familiar, struct saved_report *report) {
    EACH_ITEM(scan) {
        if (report->incidents.count == MOST_INCIDENTS) {
            report->error = (struct note){"too-large", "this saved report holds more failures than any real one"};
            (void)json_scan_skip(scan);
            continue;
        }
        struct saved_incident *saved = ARENA_NEW(scan->arena, struct saved_incident);
        if (!saved)
            return;
        saved_read_incident(scan, familiar, saved);
        ARRAY_APPEND(scan->arena, &report->incidents, saved);
    }
}

static void hand_out_findings(struct json_scan *scan, struct saved_report *report) {
    EACH_ITEM(scan) {
        struct json_scan finding = branch(scan);
        struct optional index = number_in(finding, "incident");
        if (index.known && index.value < report->incidents.count)
            ARRAY_APPEND(scan->arena, &report->incidents.items[index.value]->unread_findings, finding.text);
    }
}

static void read_names(struct json_scan list, struct name_list *names) {
    EACH_ITEM(&list) {
        const char *name = json_scan_text(&list);
        if (name)
            ARRAY_APPEND(list.arena, &names->names, name);
    }
}

static void read_notes(struct json_scan *scan, struct saved_report *report) {
    EACH_ITEM(scan) {
        struct json_scan item = branch(scan);
        struct note note = {text_in(item, "id"), text_in(item, "text")};
        if (note.id && note.text)
            ARRAY_APPEND(scan->arena, &report->notes, note);
    }
}

bool saved_read(struct arena *arena, struct familiar *familiar, struct slice text, struct saved_report *report) {
    *report = (struct saved_report){0};
    struct json_scan scan = {.text = text, .arena = arena};
    struct json_scan findings = {0};
    bool has_schema = false;
    const char *format = NULL;
    struct slice key;
    EACH_MEMBER(&scan, key) {
        report->is_grouping |= JSON_KEY_IS(key, "groups");
        if (JSON_KEY_IS(key, "schema")) {
            has_schema = json_scan_number(&scan).known;
        } else if (JSON_KEY_IS(key, "input")) {
            struct json_scan input = branch(&scan);
            report->path = text_in(input, "path");
            format = text_in(input, "format");
            read_names(member_of(input, "users"), &report->users);
            read_names(member_of(input, "machines"), &report->machines);
        } else if (JSON_KEY_IS(key, "error")) {
            struct json_scan error = branch(&scan);
            report->error = (struct note){text_in(error, "id"), text_in(error, "text")};
        } else if (JSON_KEY_IS(key, "findings")) {
            findings = branch(&scan);
        } else if (JSON_KEY_IS(key, "notes")) {
            read_notes(&scan, report);
        } else if (JSON_KEY_IS(key, "omitted_count")) {
            report->omitted = (uint32_t)json_scan_number(&scan).value;
        } else if (JSON_KEY_IS(key, "incidents")) {
            read_incidents(&scan, familiar, report);
        } else {
            (void)json_scan_skip(&scan);
        }
    }
    hand_out_findings(&findings, report);
    for (size_t i = 0; format && i < report->incidents.count; i++)
        report->incidents.items[i]->incident.from_dump =
            strcmp(format, "minidump") == 0 || strcmp(format, "kernel-dump") == 0;
    return has_schema && json_scan_finished(&scan);
}

static void read_citations(struct json_scan *scan, struct finding *finding) {
    EACH_ITEM(scan) {
        struct json_scan item = branch(scan);
        struct citation citation = {text_in(item, "text"), (uint32_t)number_in(item, "line").value,
                                    text_in(item, "input")};
        if (citation.text)
            ARRAY_APPEND(scan->arena, &finding->evidence, citation);
    }
}

static void read_advice(struct json_scan *scan, struct finding *finding) {
    EACH_ITEM(scan) {
        struct json_scan item = branch(scan);
        struct advice advice = {text_in(item, "text"), text_in(item, "command")};
        if (advice.text)
            ARRAY_APPEND(scan->arena, &finding->advice, advice);
    }
}

bool saved_read_finding(struct arena *arena, struct slice text, struct finding *finding) {
    *finding = (struct finding){.incident = NO_INCIDENT};
    struct json_scan scan = {.text = text, .arena = arena};
    struct slice key;
    EACH_MEMBER(&scan, key) {
        if (JSON_KEY_IS(key, "id"))
            finding->id = json_scan_text(&scan);
        else if (JSON_KEY_IS(key, "severity"))
            READ_ENUM(&scan, finding->severity, enum severity, severity_name, SEVERITY_INFO, SEVERITY_ERROR);
        else if (JSON_KEY_IS(key, "summary"))
            finding->summary = json_scan_text(&scan);
        else if (JSON_KEY_IS(key, "evidence"))
            read_citations(&scan, finding);
        else if (JSON_KEY_IS(key, "advice"))
            read_advice(&scan, finding);
        else
            (void)json_scan_skip(&scan);
    }
    return finding->id && finding->summary;
}
