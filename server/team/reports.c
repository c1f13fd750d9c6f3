/* One report. Its diagnosis is not stored, but made from its dump whenever it is asked for. */
#include "system/files.h"
#include "team/date.h"
#include "team/filing.h"
#include "team/team.h"
#include "upload/upload.h"
#include "work/workers.h"

enum {
    MOST_ATTACHMENTS = 1000
};

static json_t *find(struct db *db, const struct request *request) {
    return SQL_ROW(db, "SELECT * FROM reports WHERE id = $1 AND state <> 'deleted'", request->matched[0]);
}

/* NULL after a refusal. */
static const json_t *require_report(struct server *server, struct request *request) {
    struct db db = db_take(server->team->database, &request->pool);
    const json_t *report = find(&db, request);
    if (!report)
        team_reply(request, &db, NULL);
    return report && team_finish(request, &db) ? report : NULL;
}

/* The caller unmaps `body`. The upload has no dump if that is gone. */
static struct upload open_upload(const struct server *server, struct pool *pool, const json_t *report,
                                 struct bytes *body) {
    struct upload upload = {0};
    const char *file = member_text(report, "file");
    *body = (struct bytes){0};
    if (*file && files_map(team_path(server, pool, "reports", file), body))
        (void)upload_read(pool, member_text(report, "type"), *body, &upload);
    return upload;
}

static json_t *attachments_of(const struct upload *upload) {
    json_t *list = json_array();
    for (const struct part *part = NULL; (part = upload_next_attachment(upload, part));)
        list_add(list, json_pack("{sssI}", "name", form_base_name(part->file), "size", (json_int_t)part->bytes.size));
    return list;
}

static void add_diagnosis(struct server *server, struct pool *pool, const json_t *report, json_t *shown) {
    json_t *order = queue_order(server, pool, report);
    member_set(order, "shows", json_true());
    struct outcome outcome = workers_run(server->workers, pool, order, NULL, NULL);
    const char *json = member_text(outcome.result, "json");
    if (json) {
        member_set(shown, "report", json_loads(json, 0, NULL));
        member_set(shown, "html", json_incref(json_object_get(outcome.result, "text")));
    } else {
        member_set(shown, "problem",
                   json_string(outcome.problem ? outcome.problem : member_text(outcome.result, "error")));
    }
}

void reports_send(struct server *server, struct request *request) {
    static const char *const copied[][2] = {
        {"id", "id"}, {"state", "state"}, {"product", "product"}, {"version", "release"}, {"problem", "problem"}};
    struct pool *pool = &request->pool;
    const json_t *report = require_report(server, request);
    if (!report)
        return;
    json_t *shown =
        pool_keep(pool, json_pack("{ss}", "received", date_of_time(pool, member_number(report, "received"))));
    for (size_t i = 0; i < COUNT_OF(copied); i++)
        if (*member_text(report, copied[i][0]))
            member_set(shown, copied[i][1], json_string(member_text(report, copied[i][0])));
    if (member_number(report, "bug"))
        member_set(shown, "group", json_integer(member_number(report, "bug")));
    struct bytes body;
    struct upload upload = open_upload(server, pool, report, &body);
    member_set(shown, "has_dump", json_boolean(upload.dump));
    member_set(shown, "attachments", attachments_of(&upload));
    files_unmap(body);
    if (upload.dump && !text_is(member_text(report, "state"), "set-aside"))
        add_diagnosis(server, pool, report, shown);
    reply_json(request, 200, shown);
}

/* Takes NULL. A browser is never to show it. */
static void send_part(struct request *request, const struct part *part, const char *name) {
    if (!part) {
        reply_error(request, 404, "not-found", "There is no such file, or it has been deleted.");
        return;
    }
    char *plain = pool_format(&request->pool, "%s", name);
    for (char *at = plain; *(at += strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789.-"));)
        *at++ = '_';
    reply_add_header(request, pool_format(&request->pool, "Content-Disposition: attachment; filename=\"%s\"", plain));
    reply(request, 200, "application/octet-stream", part->bytes);
}

void reports_send_dump(struct server *server, struct request *request) {
    const json_t *report = require_report(server, request);
    if (!report)
        return;
    struct bytes body;
    struct upload upload = open_upload(server, &request->pool, report, &body);
    send_part(request, upload.dump, pool_format(&request->pool, "%s.dmp", member_text(report, "id")));
    files_unmap(body);
}

void reports_send_attachment(struct server *server, struct request *request) {
    const json_t *report = require_report(server, request);
    if (!report)
        return;
    struct bytes body;
    struct upload upload = open_upload(server, &request->pool, report, &body);
    int64_t index = text_to_number(request->matched[1], MOST_ATTACHMENTS);
    const struct part *part = index < 0 ? NULL : upload_next_attachment(&upload, NULL);
    for (; part && index > 0; index--)
        part = upload_next_attachment(&upload, part);
    send_part(request, part, part ? form_base_name(part->file) : "");
    files_unmap(body);
}

void reports_retry(struct server *server, struct request *request) {
    struct db db = db_take(server->team->database, &request->pool);
    db_begin(&db, DB_EXCLUSIVE);
    team_reply(request, &db,
               SQL_ROW(&db, "UPDATE reports SET state = 'queued', due = 0 WHERE id = $1 AND file <> '' RETURNING id",
                       request->matched[0]));
    queue_wake(server);
}

/* The file goes first: should the rest fail, the request can be repeated. */
void reports_delete(struct server *server, struct request *request) {
    struct db db = db_take(server->team->database, &request->pool);
    db_begin(&db, DB_EXCLUSIVE);
    const json_t *report = find(&db, request);
    if (report) {
        if (*member_text(report, "file"))
            files_remove(team_path(server, &request->pool, "reports", member_text(report, "file")));
        struct filing filing = filing_start(&db, server->settings.webhook != NULL);
        filing_delete(&filing, report);
        filing_finish(&filing);
    }
    team_reply(request, &db, report ? pool_keep(&request->pool, json_object()) : NULL);
    queue_wake(server);
}
