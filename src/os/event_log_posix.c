/* libevtx trusts the counts in a record: one damaged byte can make it take gigabytes. So it runs in child
 * processes with limits, which take turns at blocks of records. Each sends its records through a socket, ended by a
 * NUL. An empty message ends a block, and the last is the child's result.
 *
 * The caller may have threads, descriptors and signal handlers of its own. The child keeps none of them. It may wait
 * for a lock that another thread held at the fork, so one that stays silent is replaced. */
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
    BYTES_PER_SILENT_SECOND = 16 * 1024 * 1024, /* libevtx looks at all of a log before its first record */
    BLOCK_RECORDS = 256,
    MOST_CHILDREN = 4,
    MOST_REPLACEMENTS = 4,        /* of one child; after them its limits decide */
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

struct sender {
    FILE *stream;
    size_t already_sent; /* by the children that this one replaces */
};

static bool send_message(void *user, const char *message) {
    struct sender *sender = user;
    if (!sender->already_sent)
        return fwrite(message, strlen(message) + 1, 1, sender->stream) == 1 && fflush(sender->stream) == 0;
    sender->already_sent--;
    return true;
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

struct child {
    const struct event_log_visitor *visitor;
    int copy;
    size_t log_size;
    struct share share;
    size_t received; /* messages */
    size_t replacements;
    pid_t id;   /* not above 0 if none runs */
    int socket; /* -1 once it is closed */
};

static void run_child(const struct child *child, int output) {
    bool has_both = dup2(output, CHILD_OUTPUT) == CHILD_OUTPUT && dup2(child->copy, CHILD_INPUT) == CHILD_INPUT;
    closefrom(CHILD_INPUT + 1);
    set_limits(child->log_size);
    struct sender sender = {has_both ? fdopen(CHILD_OUTPUT, "w") : NULL, child->received};
    if (sender.stream) {
        struct event_log_visitor visitor = *child->visitor;
        visitor.take = send_message;
        visitor.user = &sender;
        send_message(&sender, (const char[]){(char)('0' + read_copy(&visitor, child->share)), '\0'});
    }
    _exit(0);
}

/* Signals stay blocked in the child, so that no handler of the caller's runs there, not even for a crash. */
static bool start_child(struct child *child) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    /* Room for a block, so that the child need not wait for its turn. */
    (void)setsockopt(ends[1], SOL_SOCKET, SO_SNDBUF, &(int){LONGEST_RECORD}, sizeof(int));
    struct timeval silence = {.tv_sec = 1 + (time_t)(child->log_size / BYTES_PER_SILENT_SECOND)};
    (void)setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &silence, sizeof silence);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    child->id = fork();
    if (child->id == 0) {
        close(ends[0]);
        run_child(child, ends[1]);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    close(ends[1]);
    child->socket = ends[0];
    return child->id > 0;
}

/* This ends a child that has more to send. Closing alone would not, while another thread's fork holds a copy. */
static void hang_up(struct child *child) {
    if (child->socket >= 0) {
        shutdown(child->socket, SHUT_RDWR);
        close(child->socket);
    }
    child->socket = -1;
}

/* A child that is stuck would not notice the end of its socket. */
static void end_child(struct child *child) {
    hang_up(child);
    /* These fail harmlessly if the caller reaps all its children itself. */
    if (child->id > 0 && waitpid(child->id, NULL, WNOHANG) == 0 && kill(child->id, SIGKILL) == 0) {
        while (waitpid(child->id, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    child->id = 0;
}

/* To replace a child that was only slow costs nothing but time. False if it stays. */
static bool replace_child(struct child *child) {
    if (child->replacements == MOST_REPLACEMENTS)
        return false;
    child->replacements++;
    struct child next = *child;
    next.id = 0;
    next.socket = -1;
    bool has_started = start_child(&next);
    end_child(has_started ? child : &next);
    *child = has_started ? next : *child;
    return has_started;
}

/* False at the end of the stream. A signal to the caller is not that. */
static bool receive_message(struct child *child, struct buffer *message) {
    char bytes[BUFSIZ];
    for (message->size = 0; !message->failed;) {
        ssize_t size = recv(child->socket, bytes, sizeof bytes, MSG_PEEK);
        const char *end = size > 0 ? memchr(bytes, '\0', (size_t)size) : NULL;
        if (size > 0)
            size = recv(child->socket, bytes, end ? (size_t)(end - bytes) + 1 : (size_t)size, 0);
        int error = size < 0 ? errno : 0;
        if (error == EAGAIN && replace_child(child))
            message->size = 0;
        if (error == EINTR || error == EAGAIN)
            continue;
        if (size <= 0)
            return false;
        buffer_append(message, bytes, (size_t)size);
        if (!bytes[size - 1]) {
            child->received++;
            return !message->failed;
        }
    }
    return false;
}

/* The worst of the children's results. */
static enum event_log_result receive(struct child *children, size_t count, const struct event_log_visitor *visitor) {
    enum event_log_result worst = EVENT_LOG_WHOLE;
    struct buffer buffer = {0};
    for (size_t turn = 0, open = count; open;) {
        struct child *child = &children[turn % count];
        bool has_message = child->socket >= 0 && receive_message(child, &buffer);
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
        children[i] = (struct child){visitor, copy, bytes.size, {i, count}, .socket = -1};
        have_started &= start_child(&children[i]);
    }
    enum event_log_result result = have_started ? receive(children, count, visitor) : EVENT_LOG_UNSUPPORTED;
    for (size_t i = 0; i < count; i++)
        end_child(&children[i]);
    close(copy);
    return result;
}

enum event_log_result event_log_read_live(const char *name, const struct event_log_visitor *visitor) {
    (void)name;
    (void)visitor;
    return EVENT_LOG_WHOLE;
}
