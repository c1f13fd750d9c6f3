/* A saved event log. Its records of failures are rendered as XML and read as if they had been pasted, so that a log
 * and a copy from it cannot disagree. */
#include "read/evtx/evtx.h"

#include "base/buffer.h"
#include "os/thread.h"
#include "read/evtx/kinds.h"
#include "read/records/event.h"
#include "read/text/text.h"

enum {
    BYTES_AT_ONCE = 16 * 1024 /* little, so that most is read while the next records are rendered */
};

/* The records that are yet to be read. */
struct selection {
    struct evidence *evidence;
    struct text_reading *reading; /* started late, while the next records are rendered */
    struct buffer xml;
};

static bool probe(struct slice bytes) {
    return slice_starts_with(bytes, "ElfFile");
}

static bool wants(const char *provider, struct optional id) {
    return event_is_of_interest((struct event_header){span_of(provider), id});
}

static void read_selection(struct selection *selection) {
    if (!selection->reading)
        selection->reading = text_reading_start(selection->evidence, false);
    if (selection->reading && selection->xml.size)
        text_reading_add(selection->reading, slice_make(selection->xml.data, selection->xml.size));
    buffer_truncate(&selection->xml, 0);
}

static bool take(void *user, const char *xml) {
    struct selection *selection = user;
    if (!event_is_of_interest(event_xml_header(xml)))
        return true;
    for (size_t length = 0; *xml; xml += length) {
        /* A message's lines are its own, not the markup's; and Windows renders a record as one line. */
        if (xml[0] == '<' && xml[1] != '/')
            buffer_append_char(&selection->xml, '\n');
        length = 1 + strcspn(xml + 1, "<");
        buffer_append(&selection->xml, xml, length);
    }
    if (selection->xml.size >= BYTES_AT_ONCE)
        read_selection(selection);
    return !selection->xml.failed;
}

/* Both libraries pass over such a chunk in silence. One that was never used starts with zeroes. */
static bool has_broken_chunk(struct slice bytes) {
    for (uint64_t offset = EVTX_HEADER_SIZE; offset < bytes.size; offset += EVTX_CHUNK_SIZE) {
        struct slice chunk = slice_part(bytes, offset, EVTX_CHUNK_SIZE);
        if (chunk.data[0] && (chunk.size < EVTX_CHUNK_SIZE || !slice_starts_with(chunk, "ElfChnk")))
            return true;
    }
    return bytes.size < EVTX_HEADER_SIZE;
}

static void conclude(struct evidence *evidence, struct selection *selection, enum event_log_result result) {
    read_selection(selection);
    if (selection->reading)
        text_reading_finish(selection->reading);
    evidence->arena.failed |= selection->xml.failed;
    buffer_deinit(&selection->xml);
    if (result == EVENT_LOG_DAMAGED)
        evidence_note(evidence, "event-log-damaged", "The event log is damaged or cut short: records may be missing.");
    if (evidence->incidents.count)
        return;
    if (result == EVENT_LOG_UNSUPPORTED)
        evidence_fail(
            evidence, "unsupported-format",
            "this system could not open the event log (Windows needs the file itself, not a pipe or an archive): "
            "save the events as XML instead");
    else if (result != EVENT_LOG_WHOLE)
        evidence_fail(evidence, "damaged",
                      "this event log is damaged or cut short, and no failure could be read from it");
    else
        evidence_fail(evidence, "no-evidence",
                      "this event log records no crash, hang, blue screen or failed service. Crashes are in the "
                      "Application log, and blue screens and services in the System log");
}

static void read_log(struct evidence *evidence, struct slice bytes) {
    struct selection selection = {.evidence = evidence};
    struct arena scratch = {0};
    struct event_log_visitor visitor = {wants, take, &selection, evtx_kinds(&scratch, bytes),
                                        thread_job_count(evidence->jobs)};
    enum event_log_result result = event_log_read(evidence->path, bytes, &visitor);
    evidence->arena.failed |= scratch.failed;
    arena_deinit(&scratch);
    if (result == EVENT_LOG_WHOLE && has_broken_chunk(bytes))
        result = EVENT_LOG_DAMAGED;
    conclude(evidence, &selection, result);
}

void evtx_read_live(struct evidence *evidence) {
    struct selection selection = {.evidence = evidence};
    enum event_log_result result =
        event_log_read_live(evidence->path, &(struct event_log_visitor){wants, take, &selection, {0}, 1});
    evidence->path = arena_printf(&evidence->arena, "the %s event log", evidence->path);
    evidence->format = evtx_reader.format;
    if (result == EVENT_LOG_UNSUPPORTED)
        evidence_fail(evidence, "unreadable", "Windows would not open it: try from an elevated prompt");
    conclude(evidence, &selection, result);
}

const struct reader evtx_reader = {"evtx", probe, read_log};
