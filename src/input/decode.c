#include "input/decode.h"

#include "base/ascii.h"
#include "base/lanes.h"
#include "base/utf.h"

#include <uchardet/uchardet.h>

enum {
    SAMPLE_SIZE = 8192,
    LONGEST_WORD = 256,
    FEWEST_ESCAPED_BREAKS = 3,
};

/* Without a mark, UTF-16 shows by the zeroes that ASCII leaves in every other byte. */
static enum encoding find_encoding(struct slice bytes, size_t *mark_size) {
    *mark_size = 2;
    if (slice_starts_with(bytes, "\xFF\xFE"))
        return ENCODING_UTF16_LITTLE;
    if (slice_starts_with(bytes, "\xFE\xFF"))
        return ENCODING_UTF16_BIG;
    *mark_size = slice_starts_with(bytes, "\xEF\xBB\xBF") ? 3 : 0;
    struct slice sample = slice_part(bytes, 0, SAMPLE_SIZE);
    size_t zeroes[2] = {0, 0};
    for (size_t i = slice_until_nul(sample).size & ~(size_t)1; sample.data && i + 1 < sample.size; i += 2)
        if (!sample.data[i] != !sample.data[i + 1])
            zeroes[sample.data[i] != 0]++;
    bool little = zeroes[1] > zeroes[0];
    if (zeroes[little] <= sample.size / 16 || zeroes[little] < 4 * zeroes[!little])
        return ENCODING_BYTES;
    return little ? ENCODING_UTF16_LITTLE : ENCODING_UTF16_BIG;
}

static size_t unit_size(const struct decoder *decoder) {
    return decoder->encoding == ENCODING_BYTES ? 1 : 2;
}

/* The byte or UTF-16 unit `index` units on from the position; 0 past the end. */
static uint32_t unit_at(const struct decoder *decoder, size_t index) {
    size_t offset = decoder->position.offset + index * unit_size(decoder);
    if (!slice_holds(decoder->bytes, offset, unit_size(decoder)))
        return 0;
    const uint8_t *bytes = decoder->bytes.data + offset;
    if (decoder->encoding == ENCODING_BYTES)
        return bytes[0];
    bool big = decoder->encoding == ENCODING_UTF16_BIG;
    return (uint32_t)bytes[!big] << 8 | bytes[big];
}

static size_t units_left(const struct decoder *decoder) {
    size_t left = decoder->bytes.size - decoder->position.offset;
    return decoder->encoding == ENCODING_BYTES ? left : left / 2;
}

static bool follows_drive(const struct decoder *decoder, size_t index) {
    char before = (char)(index >= 3 ? unit_at(decoder, index - 3) : ' ');
    return index >= 2 && unit_at(decoder, index - 1) == ':' && ascii_is_letter((char)unit_at(decoder, index - 2)) &&
           !ascii_is_letter(before) && !ascii_is_digit(before);
}

/* A path can hold \n too, but only JSON has many of them, and no backslash that is not an escape. */
static bool is_escaped(const struct decoder *decoder) {
    struct slice sample = slice_part(decoder->bytes, decoder->position.offset, SAMPLE_SIZE * unit_size(decoder));
    const uint8_t *first = sample.data ? memchr(sample.data, '\\', sample.size) : NULL;
    size_t breaks = 0;
    for (size_t i = first ? (size_t)(first - sample.data) / unit_size(decoder) : SAMPLE_SIZE;
         i + 1 < units_left(decoder) && i < SAMPLE_SIZE; i++) {
        if (unit_at(decoder, i) != '\\')
            continue;
        uint32_t escape = unit_at(decoder, ++i);

        if (!escape || escape >= 0x80 || !strchr("\\\"/nrtu", (int)escape) ||
            (escape != '\\' && follows_drive(decoder, i - 1)))
            return false;
        breaks += escape == 'n';
    }
    return breaks >= FEWEST_ESCAPED_BREAKS;
}

static bool units_spell(const struct decoder *decoder, size_t index, const char *lower_case) {
    for (; *lower_case; lower_case++, index++) {
        uint32_t unit = unit_at(decoder, index);
        if (unit >= 0x80 || ascii_lower((char)unit) != *lower_case)
            return false;
    }
    return true;
}

void decoder_init(struct decoder *decoder, struct slice bytes) {
    *decoder = (struct decoder){.bytes = bytes, .position.line = 1};
    decoder->encoding = find_encoding(bytes, &decoder->position.offset);
    decoder->escaped = is_escaped(decoder);
    for (int byte = ' '; byte <= '~'; byte++)
        decoder->ordinary[byte] = byte != '&' && byte != '*' && byte != '<' && byte != '\\' && byte != ']';
    /* PowerShell's XML spells line ends with underscores. */
    decoder->ordinary['_'] = !units_spell(decoder, 0, "<objs") && !units_spell(decoder, 0, "#< clixml");
}

void decoder_deinit(struct decoder *decoder) {
    code_page_close(decoder->page);
}

bool decode_is_text(struct slice bytes) {
    struct decoder decoder;
    decoder_init(&decoder, slice_part(bytes, 0, SAMPLE_SIZE));
    size_t count = units_left(&decoder);
    while (count && !unit_at(&decoder, count - 1))
        count--; /* a log that was being written when the machine stopped ends in zeroes */
    size_t controls = 0;
    for (size_t i = 0; i < count && controls <= count / 50; i++) {
        uint32_t unit = unit_at(&decoder, i);
        controls += unit < ' ' && !(unit >= '\b' && unit <= '\r') && unit != '\x1B' && unit != '\x1A';
    }
    return count && controls <= count / 50;
}

/* uchardet names the nearest standard, while the text is in Windows' code page for that script. */
static unsigned detect_code_page(struct slice sample) {
    static const struct {
        const char *charset;
        unsigned page;
    } pages[] = {{"*1250", 1250},       {"ISO-8859-2", 1250}, {"IBM852", 852},  {"*1251", 1251},
                 {"*CYRILLIC", 1251},   {"IBM866", 866},      {"*1253", 1253},  {"ISO-8859-7", 1253},
                 {"ISO-8859-9", 1254},  {"*1255", 1255},      {"*1256", 1256},  {"*1257", 1257},
                 {"ISO-8859-13", 1257}, {"*1258", 1258},      {"TIS-620", 874}, {"SHIFT_JIS", 932},
                 {"GB*", 936},          {"UHC", 949},         {"EUC-KR", 949},  {"BIG5", 950}};
    unsigned page = 1252;
    uchardet_t detector = uchardet_new();
    (void)uchardet_handle_data(detector, (const char *)sample.data, sample.size);
    uchardet_data_end(detector);
    for (size_t i = 0; i < COUNT_OF(pages); i++)
        if (ascii_matches(uchardet_get_charset(detector), pages[i].charset))
            page = pages[i].page;
    uchardet_delete(detector);
    return page;
}

static size_t decode_bytes(struct decoder *decoder, struct slice bytes, char *line) {
    if (utf8_is_valid(bytes)) {
        memcpy(line, bytes.data, bytes.size);
        return bytes.size;
    }
    if (!decoder->page_chosen) {
        decoder->page_chosen = true;
        decoder->page =
            code_page_open(detect_code_page(slice_part(decoder->bytes, decoder->position.offset, SAMPLE_SIZE)));
    }
    if (decoder->page)
        return code_page_decode(decoder->page, bytes, line);
    size_t length = 0;
    for (size_t i = 0; i < bytes.size; i++)
        length += utf8_write(bytes.data[i], line + length);
    return length;
}

static size_t decode_utf16(const struct decoder *decoder, size_t count, char *line) {
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t unit = unit_at(decoder, i);
        if (unit < 0x80) {
            line[length++] = (char)unit;
            continue;
        }
        uint32_t code_point = utf16_combine(unit, i + 1 < count ? unit_at(decoder, i + 1) : 0);
        i += code_point > UINT16_MAX;
        length += utf8_write(code_point, line + length);
    }
    return length;
}

/* The length of a line break that HTML, XML or JSON spells out at `index`, or 0. */
static size_t spelled_break(const struct decoder *decoder, size_t index) {
    static const char *const breaks[] = {"<br>",  "<br/>", "<br />", "</p>",   "</div>",         "</li>",
                                         "</tr>", "&#10;", "&#xa;",  "\\r\\n", "_x000d__x000a_", "_x000a_"};
    uint32_t second = unit_at(decoder, index + 1);
    if (decoder->escaped && second == 'n' && unit_at(decoder, index) == '\\')
        return 2;
    if (second != '/' && second != '#' && second != 'x' && second != 'r' && second != 'b' && second != 'B')
        return 0;
    for (size_t i = 0; i < COUNT_OF(breaks); i++)
        if (units_spell(decoder, index, breaks[i]))
            return strlen(breaks[i]);
    return 0;
}

/* Event Viewer and wevtutil write a whole log as one line of XML. This gives the length of a tag at `index` that ends a
 * part of an event, where more markup follows at once; else 0. */
static size_t event_part_end(const struct decoder *decoder, size_t index) {
    static const char *const ends[] = {"</event>", "</system>", "</eventdata>"};
    for (size_t i = 0; unit_at(decoder, index + 1) == '/' && i < COUNT_OF(ends); i++) {
        size_t end = index + strlen(ends[i]);
        if (units_spell(decoder, index, ends[i]) && (units_spell(decoder, end, "<") || units_spell(decoder, end, " <")))
            return strlen(ends[i]);
    }
    return 0;
}

/* The index of the first unit from `index` on that is not plain; at most `end`, which must lie within the input. */
static size_t skip_ordinary(const struct decoder *decoder, size_t index, size_t end) {
    const uint8_t *bytes = decoder->bytes.data + decoder->position.offset;
    if (decoder->encoding == ENCODING_BYTES) {
        while (index < end && decoder->ordinary[bytes[index]])
            index++;
        return index;
    }
    bool big = decoder->encoding == ENCODING_UTF16_BIG;
    while (index < end && !bytes[2 * index + !big] && decoder->ordinary[bytes[2 * index + big]])
        index++;
    return index;
}

/* Where to cut an overlong line: at a space if one is near, and never inside a character. */
static size_t cutting_point(const struct decoder *decoder) {
    size_t most = (0 - decoder->position.offset) % DECODE_STRETCH / unit_size(decoder) + LONGEST_WORD;
    most = most < DECODE_LONGEST && decoder->position.offset >= DECODE_LONGEST ? most : DECODE_LONGEST;
    for (size_t count = most; count > most - LONGEST_WORD; count--)
        if (unit_at(decoder, count) == ' ')
            return count;
    size_t count = most;
    while (count > most - UTF8_LONGEST && (unit_at(decoder, count) & 0xC0) == 0x80)
        count--;
    return count;
}

struct extent {
    size_t count;     /* units in the line */
    size_t end_count; /* and in its end */
    bool ends_line;   /* the end is a real one, which line numbers count */
    bool plain;
    bool ascii;
};

static struct extent measure_line(const struct decoder *decoder) {
    struct extent extent = {.plain = true, .ascii = true};
    size_t left = units_left(decoder);
    size_t most = left < DECODE_LONGEST ? left : DECODE_LONGEST;

    for (; (extent.count = skip_ordinary(decoder, extent.count, most)) < most; extent.count++) {
        uint32_t unit = unit_at(decoder, extent.count);
        if (unit == '\n' || unit == '\r') {
            /* A second conversion to Windows' line ends leaves CR CR LF. */
            size_t returns = unit == '\r' ? 1 + units_spell(decoder, extent.count + 1, "\r\n") : 0;
            extent.end_count = returns + (unit_at(decoder, extent.count + returns) == '\n');
            extent.ends_line = true;
            return extent;
        }
        if ((unit == '<' || unit == '&' || unit == '\\' || unit == '_') &&
            (extent.end_count = spelled_break(decoder, extent.count)))
            return extent;
        size_t tag = unit == '<' ? event_part_end(decoder, extent.count) : 0;
        if (tag && extent.count + tag <= most) {
            extent.count += tag;
            extent.plain = false;
            return extent;
        }
        extent.count +=
            decoder->escaped && unit == '\\' && extent.count + 1 < most && unit_at(decoder, extent.count + 1) == '\\';
        extent.plain = false;
        extent.ascii &= unit && unit < 0x80;
    }
    if (left > DECODE_LONGEST)
        extent.count = cutting_point(decoder);
    return extent;
}

/* A bit for each of 16 bytes that is not ordinary. Only a link's ] counts, so this reads 17. */
static inline uint64_t special_bytes(const struct decoder *decoder, const uint8_t *bytes) {
    struct lanes lanes = lanes_load(bytes);
    struct lanes signs = lanes_or(lanes_or(lanes_equal(lanes, '&'), lanes_equal(lanes, '*')),
                                  lanes_or(lanes_equal(lanes, '<'), lanes_equal(lanes, '\\')));
    uint64_t links = lanes_bits(lanes_equal(lanes, ']')) & lanes_bits(lanes_equal(lanes_load(bytes + 1), '('));
    uint64_t underscores = decoder->ordinary['_'] ? 0 : lanes_bits(lanes_equal(lanes, '_'));
    return (lanes_bits(lanes_unless(lanes_within(lanes, ' ', '~'), signs)) ^ UINT16_MAX) | links | underscores;
}

/* Most lines of a log are plain, and are copied while their end is sought. */
static bool take_plain_line(struct decoder *decoder, char *line) {
    const uint8_t *bytes = decoder->bytes.data + decoder->position.offset;
    size_t most = units_left(decoder) < DECODE_LONGEST ? units_left(decoder) : DECODE_LONGEST;
    for (size_t count = 0; count + LANE_COUNT < most; count += LANE_COUNT) {
        uint64_t special = special_bytes(decoder, bytes + count);
        memcpy(line + count, bytes + count, LANE_COUNT);
        if (!special)
            continue;
        count += lanes_first(special);
        size_t end = count + (bytes[count] == '\r');
        if (bytes[end] != '\n')
            return false;
        line[count] = '\0';
        decoder->position.offset += end + 1;
        decoder->position.line++;
        return true;
    }
    return false;
}

/* In place, since no escape is shorter than its character. */
static void unescape(char *line) {
    char *out = line;
    while (*line) {
        uint32_t code_point = 0;
        size_t digits = 0;
        for (; line[0] == '\\' && line[1] == 'u' && digits < 4 && ascii_hex_value(line[2 + digits]) >= 0; digits++)
            code_point = code_point << 4 | (uint32_t)ascii_hex_value(line[2 + digits]);
        if (digits == 4 && code_point) {
            line += 2 + digits;
            out += utf8_write(code_point, out);
        } else if (line[0] == '\\' && line[1] && strchr("\\\"/t", line[1])) {
            *out++ = (char)(line[1] == 't' ? '\t' : line[1]);
            line += 2;
        } else {
            *out++ = *line++;
        }
    }
    *out = '\0';
}

bool decoder_next(struct decoder *decoder, char line[DECODED_SIZE], bool *plain) {
    if (!units_left(decoder))
        return false;
    *plain = true;
    if (decoder->encoding == ENCODING_BYTES && take_plain_line(decoder, line))
        return true;
    struct extent extent = measure_line(decoder);
    struct slice bytes = slice_part(decoder->bytes, decoder->position.offset, extent.count);
    size_t length = extent.count;
    if (decoder->encoding != ENCODING_BYTES)
        length = decode_utf16(decoder, extent.count, line);
    else if (!extent.ascii)
        length = decode_bytes(decoder, bytes, line);
    else if (bytes.data)
        memcpy(line, bytes.data, length);
    if (!extent.ascii) {
        /* Zeroes are dropped, which also rescues UTF-16 that was appended to a file of bytes. */
        size_t kept = 0;
        for (size_t i = 0; i < length; i++)
            if (line[i])
                line[kept++] = line[i];
        length = kept;
    }
    line[length] = '\0';
    if (decoder->escaped)
        unescape(line);
    *plain = extent.plain;
    decoder->position.offset += (extent.count + extent.end_count) * unit_size(decoder);
    decoder->position.line += extent.ends_line;
    return true;
}

void decoder_pass_empty(struct decoder *decoder) {
    struct decode_position at = decoder->position;
    const uint8_t *bytes = decoder->bytes.data;
    while (decoder->encoding == ENCODING_BYTES && at.offset + 1 < decoder->bytes.size) {
        size_t end = at.offset + (bytes[at.offset] == '\r');
        if (bytes[end] != '\n')
            break;
        at = (struct decode_position){end + 1, at.line + 1};
    }
    decoder->position = at;
}
