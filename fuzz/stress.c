/* stress TARGET WAY COUNT FILE...: runs a fuzz target without libFuzzer, in the same order every time.
 *
 *   replay    each file as it is
 *   truncate  cut at COUNT places, or everywhere if it is shorter
 *   alter     with a field overwritten, at COUNT places
 *   starve    with each allocation failing in turn, or COUNT of them if there are more. The result must be the whole
 *             answer or "out of memory", never a different answer
 *   starve-apart  the same for the server, which may also end as it does without memory. Each run is a child process
 *
 * It prints how many runs it made. It is linked so that the library's allocations come here. */
#include "target.h"

#include "os/file.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    EXIT_NO_MEMORY = 4, /* the server's */
    EXIT_NONE_FAILED = 5,
    USUAL_SERVER_ALLOCATIONS = 600,
};

static atomic_size_t allocations;
static atomic_size_t failing_allocation; /* from 1 */

static _Thread_local bool is_client; /* of a server in this process, and no part of it */

static bool allocation_fails(void) {
    return !is_client && ++allocations == failing_allocation;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's --wrap names them */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *old, size_t size);

void *__wrap_malloc(size_t size) {
    if (!allocation_fails())
        return __real_malloc(size);
    errno = ENOMEM;
    return NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return allocation_fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size) {
    return allocation_fails() ? NULL : __real_realloc(old, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

struct trial {
    const struct target *target;
    struct slice original;
    size_t count;
    size_t runs;
    uint64_t seed;
};

static uint64_t next_random(struct trial *trial) {
    trial->seed = trial->seed * 6364136223846793005U + 1442695040888963407U;
    return trial->seed >> 33;
}

/* The next of about `count` places below `total`, each of which has its chance. */
static size_t next_place(struct trial *trial, size_t place, size_t total) {
    return place + 1 + (total > trial->count ? next_random(trial) % (2 * total / trial->count - 1) : 0);
}

/* Of the exact size, so that a sanitizer sees a read past its end. */
static uint8_t *copy_of(struct slice bytes) {
    uint8_t *copy = malloc(bytes.size ? bytes.size : 1);
    if (!copy)
        target_fail("there is memory", "");
    return bytes.size ? memcpy(copy, bytes.data, bytes.size) : copy;
}

static struct outcome run(struct trial *trial, uint8_t *copy, size_t size, size_t failing) {
    struct outcome outcome = {0};
    allocations = 0;
    failing_allocation = failing;
    trial->target->run(trial->target, slice_make(copy, size), &outcome);
    failing_allocation = 0;
    trial->runs++;
    free(copy);
    return outcome;
}

static void replay(struct trial *trial) {
    (void)run(trial, copy_of(trial->original), trial->original.size, 0);
}

static void truncate_everywhere(struct trial *trial) {
    for (size_t size = 0; size < trial->original.size; size = next_place(trial, size, trial->original.size))
        (void)run(trial, copy_of(slice_part(trial->original, 0, size)), size, 0);
}

static void alter(struct trial *trial) {
    static const uint32_t values[] = {0, 1, 0x7F, 0x80, 0xFF, 0x7FFF, 0xFFFF, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};
    const uint8_t *bytes = trial->original.data;
    size_t size = trial->original.size;
    for (size_t i = 0; size && i < trial->count; i++) {
        /* Most of a binary file is padding. */
        size_t at = next_random(trial) % size;
        for (int tries = 0; tries < 8 && !bytes[at]; tries++)
            at = next_random(trial) % size;
        size_t width = (size_t)1 << next_random(trial) % 3;
        uint64_t value = i % 2 ? values[next_random(trial) % COUNT_OF(values)] : next_random(trial);
        uint8_t *copy = copy_of(trial->original);
        for (size_t byte = at - at % width; byte < size && byte < at - at % width + width; byte++, value >>= 8)
            copy[byte] = (uint8_t)value;
        (void)run(trial, copy, size, 0);
    }
}

static void starve(struct trial *trial) {
    uint64_t whole = run(trial, copy_of(trial->original), trial->original.size, 0).digest;
    size_t total = allocations;
    for (size_t failing = 1; failing <= total; failing = next_place(trial, failing, total)) {
        struct outcome outcome = run(trial, copy_of(trial->original), trial->original.size, failing);
        if (outcome.out_of_memory || outcome.digest == whole)
            continue;
        char detail[64];
        (void)snprintf(detail, sizeof detail, "allocation %zu of %zu", failing, total);
        target_fail("a lack of memory never changes the answer in silence", detail);
    }
}

static void starve_apart(struct trial *trial) {
    for (size_t failing = 1;; failing = next_place(trial, failing, USUAL_SERVER_ALLOCATIONS), trial->runs++) {
        pid_t child = fork();
        if (child == 0) {
            is_client = strcmp(trial->target->name, "request") == 0;
            replay(trial); /* which starts the server */
            (void)run(trial, copy_of(trial->original), trial->original.size, failing);
            exit(allocations < failing ? EXIT_NONE_FAILED : 0);
        }
        int status = 0;
        int code = child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
        if (code == EXIT_NONE_FAILED)
            return;
        if (code != 0 && code != EXIT_NO_MEMORY) {
            char detail[64];
            (void)snprintf(detail, sizeof detail, "allocation %zu", failing);
            target_fail("a lack of memory never crashes the server", detail);
        }
    }
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        void (*run)(struct trial *trial);
    } ways[] = {{"replay", replay},
                {"truncate", truncate_everywhere},
                {"alter", alter},
                {"starve", starve},
                {"starve-apart", starve_apart}};
    struct trial trial = {.target = target_find(count > 4 ? arguments[1] : NULL)};
    trial.count = strtoul(arguments[3], NULL, 10);
    for (int i = 4; i < count && trial.count; i++) {
        struct file_view file;
        if (file_map(arguments[i], &file) != FILE_OK)
            target_fail("the file can be read", arguments[i]);
        trial.original = file.bytes;
        for (size_t way = 0; way < COUNT_OF(ways); way++)
            if (strcmp(ways[way].name, arguments[2]) == 0)
                ways[way].run(&trial);
        file_close(&file);
    }
    printf("%zu\n", trial.runs);
    return trial.runs ? 0 : 2;
}
