/* The server's own readers of what a client sends. */
#include "upload.h"

#include "http/gunzip.h"
#include "upload/upload.h"

enum {
    MOST_UNPACKED = 1 << 20
};

static bool count_piece(void *total, struct bytes piece) {
    return (*(size_t *)total += piece.size) < MOST_UNPACKED;
}

static bool is_sound(struct pool *pool, const struct upload *upload, struct bytes body) {
    for (const struct part *part = upload->parts; part; part = part->next) {
        bool is_inside = part->bytes.data >= body.data && part->bytes.data + part->bytes.size <= body.data + body.size;
        if ((part->bytes.size && !is_inside) || !pool_keep(pool, json_pack("[ss?]", part->field, part->file)))
            return false;
    }
    return *pool_json_text(pool, upload_annotations(pool, upload)) == '{';
}

bool upload_try(const char *data, size_t size) {
    must_for_json();
    struct pool pool = {0};
    struct bytes body = {data, size};
    const char *boundary = text_clean(&pool, bytes_from(bytes_until(body, bytes_find(body, "\r\n")), 2), size);
    const char *types[] = {pool_format(&pool, "multipart/form-data; boundary=%s", boundary), UPLOAD_ENVELOPE_TYPE};
    bool keeps_promises = true;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        struct upload upload;
        (void)upload_read(&pool, types[i], body, &upload);
        keeps_promises &= is_sound(&pool, &upload, body);
    }
    size_t total = 0;
    struct gunzip *gunzip = gunzip_start(count_piece, &total);
    (void)gunzip_add(gunzip, body);
    (void)gunzip_finish(gunzip);
    pool_clear(&pool);
    return keeps_promises;
}
