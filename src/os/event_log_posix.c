/* libevtx trusts the counts in a record: one damaged byte can make it take gigabytes. So it runs in child
 * processes with limits, which take turns at blocks of records. Each sends its records through a socket, ended by a
 * NUL. An empty message ends a block, and the last is the child's result.
 *
 * The caller may have threads, descriptors and signal handlers of its own. The child keeps none of them, and an alarm
 * ends it if it waits for a lock that another thread held at the fork. */
#include "os/event_log.h"

#include "base/buffer.h"
#include "base/hash_map.h"

#include <errno.h>
#include <fcntl.h>
#include <libevtx.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LONGEST_PROVIDER = 256,
    LONGEST_RECORD = 1024 * 1024,
    SPARE_MEMORY = 128 * 1024 * 1024,
    LEAST_SECONDS = 10,
    ALARM_FACTOR = 6, /* of wall-clock time to CPU time */
    CHILD_OUTPUT = STDERR_FILENO + 1,
    CHILD_INPUT = CHILD_OUTPUT + 1,
    BYTES_PER_SECOND = 1024 * 1024,
    BLOCK_RECORDS = 256,
    MOST_CHILDREN = 4,
    BYTES_PER_CHILD = 512 * 1024, /* less is not worth a start */
};

/* The blocks that fall to one child. */
struct share {
    size_t index;
    size_t count;
};

struct walk {
    const struct event_log_visitor *visitor;
    struct share share;
    size_t blocks; /* passed so far */
    bool damaged;
    bool stopped;
    uint8_t *xml; /* room for one record */
    struct arena arena;
    struct hash_map unwanted; /* kinds */
};

static void visit(struct walk *walk, libevtx_record_t *record, uint64_t kind) {
    uint8_t provider[LONGEST_PROVIDER] = "";
    uint32_t id = 0;
    bool has_id = libevtx_record_get_event_identifier(record, &id, NULL) == 1;
    if (libevtx_record_get_utf8_source_name(record, provider, sizeof provider, NULL) == 1 &&
        !walk->visitor->wants((const char *)provider, (struct optional){id, has_id})) {
        if (kind)
            (void)hash_map_insert(&walk->unwanted, &walk->arena, kind, walk);
        return;
    }
    if (walk->xml && libevtx_record_get_utf8_xml_string(record, walk->xml, LONGEST_RECORD, NULL) == 1)
        walk->stopped = !walk->visitor->take(walk->visitor->user, (const char *)walk->xml);
    else
        walk->damaged = true;
}

static void visit_all(struct walk *walk, libevtx_file_t *file, int count,
                      int (*get)(libevtx_file_t *, int, libevtx_record_t **, libevtx_error_t **)) {
    const struct event_kinds *kinds = &walk->visitor->kinds;
    bool has_kinds = !walk->damaged && kinds->count == (size_t)count;
    for (int64_t first = 0; first < count && !walk->stopped; first += BLOCK_RECORDS) {
        if (walk->blocks++ % walk->share.count != walk->share.index)
            continue;
        for (int i = (int)first; i < count && i - first < BLOCK_RECORDS && !walk->stopped; i++) {
            uint64_t kind = has_kinds ? kinds->items[i] : 0;
            libevtx_record_t *record = NULL;
            if (hash_map_lookup(&walk->unwanted, kind, NULL, NULL))
                continue;
            if (get(file, i, &record, NULL) == 1)
                visit(walk, record, kind);
            else
                walk->damaged = true;
            libevtx_record_free(&record, NULL);
        }
        walk->stopped |= !walk->visitor->take(walk->visitor->user, "");
    }
}

static enum event_log_result read_records(libevtx_file_t *file, const struct event_log_visitor *visitor,
                                          struct share share) {
    /* The header of a log that was copied while in use is behind its records, which libevtx counts as corruption. */
    uint32_t flags = 0;
    bool was_in_use = libevtx_file_get_flags(file, &flags, NULL) == 1 && (flags & LIBEVTX_FILE_FLAG_IS_DIRTY);
    struct walk walk = {visitor, share, .damaged = !was_in_use && libevtx_file_is_corrupted(file, NULL) != 0};
    int count = 0;
    if (libevtx_file_get_number_of_records(file, &count, NULL) != 1)
        return EVENT_LOG_UNREADABLE;
    walk.xml = malloc(LONGEST_RECORD);
    /* In a whole log, what libevtx recovers are stale records from unused space. */
    int recovered = 0;
    if (walk.damaged && libevtx_file_get_number_of_recovered_records(file, &recovered, NULL) == 1)
        visit_all(&walk, file, recovered, libevtx_file_get_recovered_record_by_index);
    visit_all(&walk, file, count, libevtx_file_get_record_by_index);
    arena_deinit(&walk.arena);
    free(walk.xml);
    return walk.damaged ? EVENT_LOG_DAMAGED : EVENT_LOG_WHOLE;
}

static bool send_message(void *pipe, const char *message) {
    return fwrite(message, strlen(message) + 1, 1, pipe) == 1 && fflush(pipe) == 0;
}

/* The memory limit is on top of what the child has inherited, where the system tells that. */
static void set_limits(size_t log_size) {
    rlim_t seconds = LEAST_SECONDS + log_size / BYTES_PER_SECOND;
    sigset_t alarm_only;
    sigemptyset(&alarm_only);
    sigaddset(&alarm_only, SIGALRM);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    pthread_sigmask(SIG_UNBLOCK, &alarm_only, NULL);
    alarm((unsigned)seconds * ALARM_FACTOR);
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    char pages[sizeof "18446744073709551615"];
    FILE *sizes = fopen("/proc/self/statm", "r");
    if (sizes && fgets(pages, sizeof pages, sizes)) {
        rlim_t bytes = strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) + log_size + SPARE_MEMORY;
        setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes});
    }
    if (sizes)
        (void)fclose(sizes);
}

/* Not every build of libevtx can read from memory, and the input may be a pipe; so it gets a nameless copy. Its
 * descriptor lies above those that a child keeps. -1 if there is no room. */
static int make_copy(struct slice bytes) {
    struct rlimit most; /* passing it would raise a signal */
    FILE *file = getrlimit(RLIMIT_FSIZE, &most) == 0 && most.rlim_cur >= bytes.size
                     ? fdopen(memfd_create("event log", MFD_CLOEXEC), "w")
                     : NULL;
    bool is_whole = file && fwrite(bytes.data, 1, bytes.size, file) == bytes.size && fflush(file) == 0;
    int copy = is_whole ? fcntl(fileno(file), F_DUPFD_CLOEXEC, CHILD_INPUT + 1) : -1;
    if (file)
        (void)fclose(file);
    return copy;
}

/* The child ends after this, which is quicker than freeing. */
static enum event_log_result read_copy(const struct event_log_visitor *visitor, struct share share) {
    char name[sizeof "/dev/fd/-2147483648"];
    libevtx_file_t *file = NULL;
    if (snprintf(name, sizeof name, "/dev/fd/%d", CHILD_INPUT) < 0 || libevtx_file_initialize(&file, NULL) != 1)
        return EVENT_LOG_UNSUPPORTED;
    return libevtx_file_open(file, name, LIBEVTX_OPEN_READ, NULL) == 1 ? read_records(file, visitor, share)
                                                                       : EVENT_LOG_UNREADABLE;
}

static void run_child(int output, int copy, size_t size, struct event_log_visitor visitor, struct share share) {
    bool has_both = dup2(output, CHILD_OUTPUT) == CHILD_OUTPUT && dup2(copy, CHILD_INPUT) == CHILD_INPUT;
    closefrom(CHILD_INPUT + 1);
    set_limits(size);
    FILE *stream = has_both ? fdopen(CHILD_OUTPUT, "w") : NULL;
    if (stream) {
        visitor.take = send_message;
        visitor.user = stream;
        send_message(stream, (const char[]){(char)('0' + read_copy(&visitor, share)), '\0'});
    }
    _exit(0);
}

struct child {
    pid_t id;   /* not above 0 if none started */
    int socket; /* -1 once it is closed */
};

/* Signals stay blocked in the child, so that no handler of the caller's runs there, not even for a crash. */
static struct child start_child(int copy, size_t size, const struct event_log_visitor *visitor, struct share share) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return (struct child){.socket = -1};
    /* Room for a block, so that the child need not wait for its turn. */
    (void)setsockopt(ends[1], SOL_SOCKET, SO_SNDBUF, &(int){LONGEST_RECORD}, sizeof(int));
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t id = fork();
    if (id == 0) {
        close(ends[0]);
        run_child(ends[1], copy, size, *visitor, share);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    close(ends[1]);
    return (struct child){id, ends[0]};
}

/* This ends a child that has more to send. Closing alone would not, while another thread's fork holds a copy. */
static void hang_up(struct child *child) {
    if (child->socket >= 0) {
        shutdown(child->socket, SHUT_RDWR);
        close(child->socket);
    }
    child->socket = -1;
}

/* False at the end of the stream. A signal to the caller is not that. */
static bool receive_message(int socket, struct buffer *message) {
    char bytes[BUFSIZ];
    for (message->size = 0; !message->failed;) {
        ssize_t size = recv(socket, bytes, sizeof bytes, MSG_PEEK);
        const char *end = size > 0 ? memchr(bytes, '\0', (size_t)size) : NULL;
        if (size > 0)
            size = recv(socket, bytes, end ? (size_t)(end - bytes) + 1 : (size_t)size, 0);
        if (size < 0 && errno == EINTR)
            continue;
        if (size <= 0)
            return false;
        buffer_append(message, bytes, (size_t)size);
        if (!bytes[size - 1])
            return !message->failed;
    }
    return false;
}

/* The worst of the children's results. */
static enum event_log_result receive(struct child *children, size_t count, const struct event_log_visitor *visitor) {
    enum event_log_result worst = EVENT_LOG_WHOLE;
    struct buffer buffer = {0};
    for (size_t turn = 0, open = count; open;) {
        struct child *child = &children[turn % count];
        bool has_message = child->socket >= 0 && receive_message(child->socket, &buffer);
        const char *message = has_message ? buffer.data : "";
        bool is_result = *message >= '0' && *message <= '0' + EVENT_LOG_UNSUPPORTED && !message[1];
        if (child->socket >= 0 && (is_result || !has_message)) {
            enum event_log_result result = is_result ? (enum event_log_result)(*message - '0') : EVENT_LOG_DAMAGED;
            worst = result > worst ? result : worst;
            hang_up(child);
            open--;
        } else if (!*message) {
            turn++;
        } else if (!visitor->take(visitor->user, message)) {
            break;
        }
    }
    buffer_deinit(&buffer);
    return worst;
}

enum event_log_result event_log_read(const char *path, struct slice bytes, const struct event_log_visitor *visitor) {
    (void)path;
    int copy = make_copy(bytes);
    if (copy < 0)
        return EVENT_LOG_UNSUPPORTED;
    struct child children[MOST_CHILDREN];
    size_t count = 1;
    while (count < MOST_CHILDREN && count < visitor->jobs && count < bytes.size / BYTES_PER_CHILD)
        count++;
    bool have_started = true;
    for (size_t i = 0; i < count; i++) {
        children[i] = start_child(copy, bytes.size, visitor, (struct share){i, count});
        have_started &= children[i].id > 0;
    }
    close(copy);
    enum event_log_result result = have_started ? receive(children, count, visitor) : EVENT_LOG_UNSUPPORTED;
    for (struct child *child = children; child < children + count; child++) {
        hang_up(child);
        /* It fails harmlessly if the caller reaps all its children itself. */
        while (child->id > 0 && waitpid(child->id, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    return result;
}

enum event_log_result event_log_read_live(const char *name, const struct event_log_visitor *visitor) {
    (void)name;
    (void)visitor;
    return EVENT_LOG_WHOLE;
}
