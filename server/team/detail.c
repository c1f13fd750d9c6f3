/* One bug: all that is known of it, and what people say of it. */
#include "http/body.h"
#include "system/threads.h"
#include "team/bugs.h"
#include "team/date.h"
#include "team/shared.h"
#include "team/team.h"

enum {
    TREND_DAYS = 60,
    MOST_LISTED = 200,
    MOST_EXAMPLES = 20,
    LONGEST_RELEASE = 100,
    LONGEST_NOTE = 10000,
    LONGEST_LINK = 2000,
};

static json_t *detail_of(struct db *db, json_t *row) {
    if (!row)
        return NULL;
    int64_t id = member_number(row, "id");
    json_t *bug = pool_keep(db->pool, bugs_describe(db, row));
    json_t *releases = SQL(db,
                           "SELECT version AS release, count, first_seen, last_seen FROM totals WHERE bug = $1 ORDER "
                           "BY first_seen DESC LIMIT $2",
                           id, MOST_LISTED);
    date_in_rows(db->pool, releases, "first_seen");
    date_in_rows(db->pool, releases, "last_seen");
    json_t *reports = SQL(
        db, "SELECT id, received, version AS release, file FROM reports WHERE bug = $1 ORDER BY received DESC LIMIT $2",
        id, MOST_EXAMPLES);
    date_in_rows(db->pool, reports, "received");
    for (size_t i = 0; i < json_array_size(reports); i++) {
        json_t *report = json_array_get(reports, i);
        member_set(report, "has_dump", json_boolean(*member_text(report, "file")));
        (void)json_object_del(report, "file");
    }
    const json_t *example = SQL_ROW(db, "SELECT saved FROM examples WHERE signature = $1", member_text(row, "leader"));
    member_set(bug, "trend", bugs_trend(db, id, NULL, TREND_DAYS));
    member_set(bug, "releases", json_incref(releases));
    member_set(
        bug, "signatures",
        json_incref(SQL(
            db, "SELECT signature, count FROM signatures WHERE bug = $1 AND count > 0 ORDER BY count DESC, id LIMIT $2",
            id, MOST_LISTED)));
    member_set(bug, "shared", shared_traits(db, id, member_text(row, "product")));
    member_set(bug, "reports", json_incref(reports));
    if (example)
        member_set(bug, "example", json_loads(member_text(example, "saved"), 0, NULL));
    return bug;
}

void detail_send(struct server *server, struct request *request) {
    struct db db = db_take(server->team->database, &request->pool);
    db_begin(&db, DB_SNAPSHOT);
    team_reply(request, &db, detail_of(&db, bugs_get(&db, text_to_number(request->matched[0], INT64_MAX))));
}

/* NULL if it is acceptable. */
static const char *fault_of(const json_t *body) {
    static const struct {
        const char *key;
        size_t most;
    } texts[] = {
        {"status", LONGEST_RELEASE}, {"fixed_in", LONGEST_RELEASE}, {"note", LONGEST_NOTE}, {"link", LONGEST_LINK}};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const json_t *value = json_object_get(body, texts[i].key);
        if (value && (!json_is_string(value) || json_string_length(value) > texts[i].most))
            return "A value is too long, or is no text.";
    }
    const char *status = member_text(body, "status");
    struct bytes link = bytes_of(member_text(body, "link"));
    if (status && strcmp(status, "open") != 0 && strcmp(status, "fixed") != 0 && strcmp(status, "ignored") != 0)
        return "The status is open, fixed or ignored.";
    if (text_is(status, "fixed") != (bytes_of(member_text(body, "fixed_in")).size != 0))
        return "A fixed bug, and no other, needs the release that has the fix.";
    if (link.size && !bytes_start_with(link, "https://") && !bytes_start_with(link, "http://"))
        return "A link starts with https:// or http://.";
    return NULL;
}

void detail_mark(struct server *server, struct request *request) {
    const json_t *body = body_json(request);
    if (!body)
        return;
    if (fault_of(body)) {
        reply_error(request, 400, "bad-request", fault_of(body));
        return;
    }
    struct db db = db_take(server->team->database, &request->pool);
    db_begin(&db, DB_EXCLUSIVE);
    const json_t *bug = bugs_get(&db, text_to_number(request->matched[0], INT64_MAX));
    int64_t id = member_number(bug, "id");
    const char *status = member_text(body, "status");
    if (status)
        SQL_DO(&db,
               "UPDATE bugs SET status = $2, fixed_in = $3, returned_in = '', marked = $4 WHERE id = $1 AND (status "
               "<> $2 OR fixed_in <> $3)",
               id, status, member_text(body, "fixed_in"), text_is(status, "open") ? 0 : time_now());
    json_t *marked = SQL_ROW(&db, "UPDATE bugs SET note = $2, link = $3 WHERE id = $1 RETURNING *", id,
                             member_text(member_text(body, "note") ? body : bug, "note"),
                             member_text(member_text(body, "link") ? body : bug, "link"));
    team_reply(request, &db, marked ? pool_keep(&request->pool, bugs_describe(&db, marked)) : NULL);
}
