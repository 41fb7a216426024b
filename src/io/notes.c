#include "io/notes.h"

#include "io/caps.h"

/* RLE's kinds of comment, and the labels that stand for them in other formats. */
static const struct { const char *rle, *label; } KINDS[] = {{"#N ", "Name:"}, {"#O ", "Author:"}};

static vivace_status read_generation(vv_reader *reader, vv_text text) {
    VV_TRY(vv_reader_count_setting(reader));
    VV_TRY(vv_reader_parse_int(reader, text, &reader->pattern->generation));
    if (reader->pattern->generation.size < 0)
        return VV_REFUSE(reader, "the generation %s is negative", vv_quote(text).text);
    return VIVACE_OK;
}

static bool take_key(vv_text *text, const char *key) {
    vv_text rest = *text;
    if (!vv_text_take(&rest, key))
        return false;
    vv_text_take_any(&rest, " \t=");
    *text = rest;
    return true;
}

static vivace_status read_place(vv_reader *reader, vv_text text) {
    for (vv_text_skip_blanks(&text); !vv_text_is_empty(text); vv_text_skip_blanks(&text)) {
        vv_text field = text;
        vv_text pair[2];
        if (take_key(&text, "Pos")) {
            if (!vv_take_pair(&text, pair) || vv_text_first(text) == '.')
                return VV_REFUSE(reader, "bad position %s: it looks like Pos=-3,8",
                                 vv_quote(field).text);
            VV_TRY(vv_reader_locate(reader, pair, &reader->corner));
        } else if (take_key(&text, "Gen")) {
            VV_TRY(read_generation(reader, vv_text_trim(vv_text_take_until(&text, " \t"))));
        } else {
            vv_text_take_until(&text, " \t");
        }
    }
    return VIVACE_OK;
}

/* Takes a mark such as "#P", in this case alone and not as the start of a word. */
static bool take_mark(vv_text *text, const char *mark) {
    size_t size = strlen(mark);
    if (vv_text_size(*text) < size || memcmp(text->at, mark, size) != 0 ||
        (vv_text_size(*text) > size && vv_is_letter(text->at[size])))
        return false;
    *text = vv_text_trim((vv_text){text->at + size, text->end});
    return true;
}

static bool is_pair(vv_text text, vv_text pair[2]) {
    return vv_take_pair(&text, pair) && vv_text_is_empty(text);
}

/* In an RLE file the position does not count, and any text may follow the mark. */
static vivace_status read_block(vv_reader *reader, vv_text text, bool *understood) {
    vv_text pair[2] = {vv_text_of("0"), vv_text_of("0")};
    if (!vv_text_is_empty(text) && !is_pair(text, pair)) {
        *understood = false;
        if (!reader->life && !reader->in_blocks)
            return VIVACE_OK;
        return VV_REFUSE(reader, "bad position %s: it looks like #P -3 8", vv_quote(text).text);
    }
    bool positioned = reader->positioned;
    reader->positioned = true; /* which keeps the origin */
    VV_TRY(vv_reader_locate(reader, pair, &reader->block));
    reader->positioned = positioned;
    reader->in_blocks = true;
    return VIVACE_OK;
}

/* For marks that people also use for remarks and positions. A word with a slash is never a mere
 * remark, as the cells would then silently run as Life; after a label such as "Rule:", neither is
 * a sentence with one. Any word could name a rule file. */
static vivace_status read_possible_rule(vv_reader *reader, vv_text text, bool labelled,
                                        bool *understood) {
    static const char *const NO_RULES[] = {"unknown", "none", "n/a", "default", "standard"};
    text = vv_text_trim(text);
    bool one_word = !vv_has_any(text, " \t");
    *understood = vv_has_any(text, "/") && (one_word || (labelled && vv_has_any(text, "2345678")));
    if (!*understood) {
        vv_rule rule;
        VV_TRY(vv_reader_count_setting(reader));
        *understood =
            vv_reader_parse_rule(reader, text, &rule) == VIVACE_OK &&
            (rule.family != VV_TREE || (labelled && one_word) || vv_rule_is_built_in(&rule));
    }
    for (size_t i = 0; i < VV_COUNT(NO_RULES) && reader->rule_file.size == 0; i++)
        *understood &= !vv_text_is(text, NO_RULES[i]);
    return *understood ? vv_reader_set_rule(reader, text) : VIVACE_OK;
}

static vivace_status read_hash_directive(vv_reader *reader, vv_text line, bool *understood) {
    vv_text pair[2];
    if (vv_text_take(&line, "#CXRLE")) {
        bool counts = !reader->begun && (reader->life || !reader->commented);
        return counts ? read_place(reader, line) : VIVACE_OK;
    }
    reader->commented = true;
    if (take_mark(&line, "#P"))
        return read_block(reader, line, understood);
    if (take_mark(&line, "#r"))
        return vv_reader_set_rule(reader, line);
    if (take_mark(&line, "#R")) {
        reader->life |= vv_text_is_empty(line); /* in Xlife, a list of cells follows */
        if (vv_text_is_empty(line) || is_pair(line, pair))
            return VIVACE_OK;
        return reader->life ? vv_reader_set_rule(reader, line)
                            : read_possible_rule(reader, line, false, understood);
    }
    if (vv_text_take(&line, "#Life")) {
        *understood = vv_text_is_empty(line) || vv_text_first(vv_text_trim(line)) == '1';
        reader->life |= *understood;
    } else if (take_mark(&line, "#N")) {
        *understood = reader->life && vv_text_is_empty(line); /* "normal rules" */
        if (*understood && reader->rule_line != 0)
            return vv_reader_set_rule(reader, vv_text_of("B3/S23"));
    } else {
        reader->includes |= take_mark(&line, "#I");
        *understood = false;
    }
    return VIVACE_OK;
}

static vivace_status read_macrocell_directive(vv_reader *reader, vv_text line, bool *understood) {
    vv_text pair[2];
    if (take_mark(&line, "#FRAMES") || take_mark(&line, "#FRAME")) {
        reader->timeline = true;
        return VIVACE_OK;
    }
    if (take_mark(&line, "#G"))
        return read_generation(reader, line);
    if (take_mark(&line, "#R"))
        return vv_text_is_empty(line) || is_pair(line, pair) ? VIVACE_OK
                                                             : vv_reader_set_rule(reader, line);
    *understood = vv_text_take(&line, "#R");
    return *understood ? read_possible_rule(reader, line, false, understood) : VIVACE_OK;
}

static vivace_status read_bang_directive(vv_reader *reader, vv_text line, bool *understood) {
    reader->plaintext = true;
    if (!reader->begun && take_mark(&line, "!CXRLE"))
        return read_place(reader, line);
    *understood = vv_text_take(&line, "!Rule:");
    return *understood ? read_possible_rule(reader, line, true, understood) : VIVACE_OK;
}

vivace_status vv_read_remark(vv_reader *reader) {
    vv_text *text = &reader->source.text;
    const char *prefix = NULL;
    vv_text_take(text, " ");
    for (size_t i = 0; i < VV_COUNT(KINDS) && !prefix; i++)
        if (vv_text_take(text, KINDS[i].label)) {
            vv_text_take(text, " ");
            prefix = KINDS[i].rle;
        }
    bool empty = vv_text_is_empty(*text) || vv_is_line_end(*text->at);
    return vv_reader_keep_line(reader, prefix && !empty ? prefix : empty ? "#C" : "#C ");
}

/* Whether every program reads the line as a comment, wherever it stands in an RLE file. */
static bool is_rle_comment(vv_text line) {
    return vv_text_size(line) >= 2 && line.at[0] == '#' && line.at[1] &&
           strchr("CcNOD", line.at[1]) && !vv_text_take(&line, "#CXRLE");
}

/* Whether the letter after the # stands alone, unlike that of "#Discovered in 1970". */
static bool has_kind(vv_text line) {
    return vv_text_size(line) < 3 || !vv_is_letter(line.at[2]);
}

vivace_status vv_read_note(vv_reader *reader) {
    vv_text *text = &reader->source.text;
    vv_text line;
    VV_TRY(vv_reader_peek(reader, &line));
    vv_text rest = {line.at + 1, line.end};
    if (vv_text_take(&rest, "@") && (reader->rule_file.size || vv_text_take(&rest, " @RULE "))) {
        text->at += 2;
        vv_text_take(text, " ");
        return vv_reader_keep_rule_line(reader);
    }
    bool understood = true;
    VV_TRY((reader->macrocell ? read_macrocell_directive
            : *line.at == '#' ? read_hash_directive
                              : read_bang_directive)(reader, vv_text_trim(line), &understood));
    if (understood)
        return vv_reader_skip_setting(reader);
    if (reader->life && has_kind(line) && vv_text_take(text, "#D"))
        return vv_read_remark(reader);
    if (is_rle_comment(line))
        return vv_reader_keep_line(reader, "");
    text->at++;
    return vv_read_remark(reader);
}

vivace_status vv_read_free_text(vv_reader *reader) {
    vv_text line;
    VV_TRY(vv_reader_peek(reader, &line));
    return vv_reader_keep_line(reader, is_rle_comment(line) ? "" : "#C ");
}

vivace_status vv_check_comments(vv_context *context, vv_text text) {
    if (vv_text_size(text) > VV_MAX_COMMENTS)
        return vv_refuse_comments(context);
    while (!vv_text_is_empty(text)) {
        vv_text line = vv_first_line(text);
        text.at = line.end;
        if (!is_rle_comment(line) || !vv_text_take(&text, "\n"))
            return VV_FAIL(context, VIVACE_BAD_ARGUMENT,
                           "%s is not a comment line such as \"#C text\\n\"", vv_quote(line).text);
    }
    return VIVACE_OK;
}

void vv_write_place(vv_sink *sink, const char *mark, const vv_pattern *pattern,
                    const vivace_box *corner) {
    /* Without a position, a pattern is centred on a bounded grid. */
    bool placed = corner && corner->width.size != 0 &&
                  (corner->x.size || corner->y.size || pattern->rule.grid.topology != VV_OPEN);
    if (!placed && pattern->generation.size == 0)
        return;
    vv_sink_put(sink, mark);
    vv_sink_put(sink, "CXRLE");
    if (placed) {
        vv_sink_put_int(sink, " Pos=", &corner->x);
        vv_sink_put_int(sink, ",", &corner->y);
    }
    if (pattern->generation.size != 0)
        vv_sink_put_int(sink, " Gen=", &pattern->generation);
    vv_sink_put(sink, "\n");
}

static void write_comment(vv_sink *sink, const char *mark, vv_text line) {
    vv_sink_put(sink, mark);
    const char *label = NULL;
    for (size_t i = 0; i < VV_COUNT(KINDS) && !label; i++)
        if (vv_text_take(&line, KINDS[i].rle))
            label = KINDS[i].label;
    if (!label) {
        line.at += has_kind(line) ? 2 : 1;
        vv_text_take(&line, " ");
    }
    vv_text rest = line;
    if (label)
        vv_sink_put(sink, label);
    /* A reader drops one blank after the mark, and takes nothing after a blank as a directive. */
    bool needs_blank = vv_text_take(&rest, " ") || vv_text_take(&rest, "Rule:") ||
                       vv_text_take(&rest, "CXRLE") || vv_text_take(&rest, "@");
    if (label || (needs_blank && !strchr(mark, ' ')))
        vv_sink_put(sink, " ");
    vv_sink_put_text(sink, line);
    vv_sink_put(sink, "\n");
}

void vv_write_comments(vv_sink *sink, const char *mark, const vv_pattern *pattern) {
    for (size_t at = 0; at < pattern->comments_size;) {
        vv_text line = vv_first_line(
            (vv_text){pattern->comments + at, pattern->comments + pattern->comments_size});
        write_comment(sink, mark, line);
        at += vv_text_size(line) + 1;
    }
}

void vv_write_rule(vv_sink *sink, const char *mark, const vv_pattern *pattern) {
    const char *rule = pattern->rule.text;
    if (strcmp(rule, "B3/S23") == 0)
        return;
    vv_sink_put(sink, mark);
    vv_sink_put(sink, rule);
    vv_sink_put(sink, "\n");
}
