/* Takes a crash in. Its file is on the disk before its row is, and its row before the client hears of it. */
#include "access.h"
#include "http/body.h"
#include "system/crypto.h"
#include "system/files.h"
#include "system/threads.h"
#include "team/date.h"
#include "team/team.h"
#include "upload/upload.h"

#include <inttypes.h>

enum {
    MINUTE = 60 * 1000,
    USUAL_RATE = 600,
    HEAD_START = 60 * MINUTE, /* of a new report in the queue, before those that are analysed anew */
    LONGEST_TYPE = 512,
};

/* A proxy on this computer puts the client's address last in its header. */
static const char *client_of(struct request *request) {
    const char *forwarded = access_is_loopback(request->peer) ? request_header(request, "X-Forwarded-For") : NULL;
    const char *last = forwarded && strrchr(forwarded, ',') ? strrchr(forwarded, ',') + 1 : forwarded;
    return last ? text_clean(&request->pool, bytes_of(last + strspn(last, " ")), LONGEST_TYPE) : request->peer;
}

static bool is_within_rate(struct server *server, struct request *request) {
    struct team *team = server->team;
    const char *client = client_of(request);
    if (!server->settings.rate && access_is_loopback(client))
        return true;
    lock_enter(team->rate_lock);
    int64_t now = time_steady();
    if (!json_object_size(team->uploads) || now >= team->minute_start + MINUTE) {
        (void)json_object_clear(team->uploads);
        team->minute_start = now;
    }
    int64_t count = member_number(team->uploads, client) + 1;
    member_set(team->uploads, client, json_integer(count));
    int64_t seconds = (team->minute_start + MINUTE - now + 999) / 1000;
    lock_leave(team->rate_lock);
    if (count <= (server->settings.rate ? server->settings.rate : USUAL_RATE))
        return true;
    reply_add_header(request, pool_format(&request->pool, "Retry-After: %" PRId64, seconds));
    reply_error(request, 429, "too-many", "This address has sent too many reports in this minute.");
    return false;
}

static bool may_upload(struct server *server, struct request *request) {
    if (request->rights & RIGHT_UPLOAD)
        return true;
    struct db db = db_take(server->team->database, &request->pool);
    bool needs_key = tokens_guard_intake(&db);
    return team_finish(request, &db) && (!needs_key || access_require(request, RIGHT_UPLOAD));
}

/* The dump's digest, so that it counts once however often it comes, in the form that clients expect. NULL if there is
 * no dump. */
static const char *id_of(struct pool *pool, const char *file, const char *type, bool *is_sound) {
    struct bytes body;
    struct upload upload = {0};
    *is_sound = files_map(file, &body) && upload_read(pool, type, body, &upload);
    const char *hex = upload.dump && upload.dump->bytes.size ? crypto_sha256(pool, upload.dump->bytes) : NULL;
    files_unmap(body);
    return hex ? pool_format(pool, "%.8s-%.4s-%.4s-%.4s-%.12s", hex, hex + 8, hex + 12, hex + 16, hex + 20) : NULL;
}

/* Each upload has a file of its own, as two of one dump can differ and come at once. */
static bool store(struct server *server, struct request *request, const char *id, const char *spooled,
                  const char *type) {
    struct pool *pool = &request->pool;
    int64_t now = time_now();
    const char *day = date_of_day(pool, now / DAY_MILLISECONDS);
    const char *name = pool_format(pool, "%s/%s", day, crypto_random(pool));
    const char *path = team_path(server, pool, "reports", name);
    if (!files_make_folder(team_path(server, pool, "reports", day), true) || !files_move(spooled, path)) {
        files_remove(path);
        body_refuse_for_disk(request);
        return false;
    }
    struct db db = db_take(server->team->database, pool);
    db_begin(&db, DB_ADDING);
    bool is_new =
        SQL_ROW(&db,
                "INSERT INTO reports (id, received, file, type, state, due) VALUES ($1, $2, $3, $4, 'queued', $5) "
                "ON CONFLICT (id) DO NOTHING RETURNING id",
                id, now, name, type, now - HEAD_START) != NULL;
    bool is_stored = team_finish(request, &db);
    /* A commit whose answer was lost may have been made all the same. */
    if (!is_new || db.is_full)
        files_remove(path);
    queue_wake(server);
    return is_stored;
}

/* The report's id, or NULL after a refusal. "" for an envelope without a dump, of which nothing is kept. */
static const char *take_in(struct server *server, struct request *request, const char *given_type) {
    const struct settings *settings = &server->settings;
    struct body_limits limits = {(uint64_t)settings->crash_limit * MIB, (uint64_t)settings->reserve * MIB, true};
    const char *spooled = is_within_rate(server, request) && may_upload(server, request)
                              ? body_spool(request, server->scratch, limits)
                              : NULL;
    if (!spooled)
        return NULL;
    const char *type = text_clean(&request->pool, bytes_of(given_type), LONGEST_TYPE);
    bool is_sound = false;
    const char *id = id_of(&request->pool, spooled, type, &is_sound);
    if (id && store(server, request, id, spooled, type))
        return id;
    files_remove(spooled);
    if (id)
        return NULL;
    if (is_sound && strcmp(type, UPLOAD_ENVELOPE_TYPE) == 0)
        return "";
    reply_error(request, 400, "bad-request",
                is_sound ? "The upload has no upload_file_minidump." : "The upload is malformed, or cut short.");
    return NULL;
}

void intake_form(struct server *server, struct request *request) {
    const char *type = request_header(request, "Content-Type");
    const char *id = take_in(server, request, form_is_type(type) ? type : "");
    if (id)
        reply(request, 200, "text/plain", bytes_of(id));
}

void intake_envelope(struct server *server, struct request *request) {
    const char *id = take_in(server, request, UPLOAD_ENVELOPE_TYPE);
    if (id)
        reply_json(request, 200, pool_keep(&request->pool, *id ? json_pack("{ss}", "id", id) : json_object()));
}
