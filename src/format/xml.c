#include "format/xml.h"

#include "base/ascii.h"
#include "base/buffer.h"

#include <expat.h>

enum {
    LARGEST_DOCUMENT = 16 * 1024 * 1024,
    DEEPEST_NESTING = 64,
    MOST_ELEMENTS = 200000,
};

struct open_element {
    struct xml_element *element;
    struct xml_element *last_child;
    struct buffer text;
};

struct builder {
    struct arena *arena;
    XML_Parser parser;
    struct xml_document document;
    struct open_element open[DEEPEST_NESTING];
    size_t depth;
    size_t element_count;
};

static void refuse(struct builder *builder, const char *reason) {
    builder->document.error = reason;
    builder->document.refused = true;
    XML_StopParser(builder->parser, XML_FALSE);
}

static const char *local_name(struct arena *arena, const char *name) {
    const char *colon = strchr(name, ':');
    return arena_copy(arena, colon && !ascii_starts_with(name, "xmlns:") ? colon + 1 : name);
}

static void XMLCALL start_element(void *user, const XML_Char *name, const XML_Char **attributes) {
    struct builder *builder = user;
    struct arena *arena = builder->arena;
    bool fits = builder->depth < DEEPEST_NESTING && builder->element_count++ < MOST_ELEMENTS;
    struct xml_element *element = fits ? ARENA_NEW(arena, struct xml_element) : NULL;
    if (!element) {
        refuse(builder, "too many or too deeply nested elements");
        return;
    }
    element->name = local_name(arena, name);
    element->text = "";
    for (; *attributes; attributes += 2) {
        struct xml_attribute attribute = {local_name(arena, attributes[0]), arena_copy(arena, attributes[1])};
        ARRAY_APPEND(arena, &element->attributes, attribute);
    }
    if (builder->depth) {
        struct open_element *parent = &builder->open[builder->depth - 1];
        *(parent->last_child ? &parent->last_child->next_sibling : &parent->element->first_child) = element;
        parent->last_child = element;
    } else {
        builder->document.root = element;
    }
    builder->open[builder->depth++] = (struct open_element){.element = element};
}

static void close_element(struct builder *builder) {
    struct open_element *open = &builder->open[--builder->depth];
    if (open->text.size || open->text.failed)
        open->element->text = buffer_finish(&open->text, builder->arena);
}

/* expat may still end an empty element whose start was refused. */
static void XMLCALL end_element(void *user, const XML_Char *name) {
    (void)name;
    struct builder *builder = user;
    if (!builder->document.refused)
        close_element(builder);
}

static void XMLCALL add_text(void *user, const XML_Char *text, int length) {
    struct builder *builder = user;
    if (builder->depth && length > 0)
        buffer_append(&builder->open[builder->depth - 1].text, text, (size_t)length);
}

static void XMLCALL start_doctype(void *user, const XML_Char *name, const XML_Char *system_id,
                                  const XML_Char *public_id, int has_internal_subset) {
    (void)name;
    (void)system_id;
    (void)public_id;
    if (has_internal_subset)
        refuse(user, "a document type with declarations");
}

/* Windows' code pages all extend ASCII. What lies beyond it is read as Latin-1. */
static int XMLCALL read_as_latin1(void *unused, const XML_Char *name, XML_Encoding *encoding) {
    (void)unused;
    *encoding = (XML_Encoding){0};
    for (size_t i = 0; i < COUNT_OF(encoding->map); i++)
        encoding->map[i] = (int)i;
    return ascii_starts_with(name, "windows-") ? XML_STATUS_OK : XML_STATUS_ERROR;
}

static struct slice without_padding(struct slice bytes) {
    bool is_utf16 = slice_starts_with(bytes, "\xFF\xFE") || (bytes.size > 1 && bytes.data[1] == 0);
    size_t size = bytes.size;
    while (size && bytes.data[size - 1] == 0)
        size--;
    return slice_part(bytes, 0, size + (is_utf16 && size % 2));
}

struct xml_document xml_parse(struct arena *arena, struct slice bytes) {
    if (bytes.size > LARGEST_DOCUMENT)
        return (struct xml_document){.error = "too large", .refused = true};
    struct builder builder = {.arena = arena, .parser = XML_ParserCreate(NULL)};
    if (!builder.parser) {
        arena->failed = true;
        return (struct xml_document){.error = "out of memory", .refused = true};
    }
    XML_SetUserData(builder.parser, &builder);
    XML_SetElementHandler(builder.parser, start_element, end_element);
    XML_SetCharacterDataHandler(builder.parser, add_text);
    XML_SetStartDoctypeDeclHandler(builder.parser, start_doctype);
    XML_SetUnknownEncodingHandler(builder.parser, read_as_latin1, NULL);
    bytes = without_padding(bytes);
    if (XML_Parse(builder.parser, (const char *)bytes.data, (int)bytes.size, XML_TRUE) != XML_STATUS_OK) {
        enum XML_Error error = XML_GetErrorCode(builder.parser);
        arena->failed |= error == XML_ERROR_NO_MEMORY;
        builder.document.refused |= error == XML_ERROR_UNKNOWN_ENCODING || error == XML_ERROR_INCORRECT_ENCODING;
        if (!builder.document.error)
            builder.document.error = XML_ErrorString(error);
        builder.document.error_line = (uint32_t)XML_GetCurrentLineNumber(builder.parser);
    }
    while (builder.depth)
        close_element(&builder);
    XML_ParserFree(builder.parser);
    return builder.document;
}

const char *xml_attribute(const struct xml_element *element, const char *name) {
    for (size_t i = 0; element && i < element->attributes.count; i++)
        if (ascii_equal(element->attributes.items[i].name, name))
            return element->attributes.items[i].value;
    return NULL;
}

static const struct xml_element *first_named(const struct xml_element *element, const char *name) {
    while (element && !ascii_equal(element->name, name))
        element = element->next_sibling;
    return element;
}

const struct xml_element *xml_child(const struct xml_element *element, const char *name) {
    return element ? first_named(element->first_child, name) : NULL;
}

const struct xml_element *xml_next(const struct xml_element *element) {
    return element ? first_named(element->next_sibling, element->name) : NULL;
}
