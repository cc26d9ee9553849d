#include "base/accents.h"

#include "base/text.h"

#include <string.h>

/** For each mark: a letter, then that letter with the mark, and so on. */
static const struct {
    uint32_t mark;
    const char *pairs;
} accents[] = {
    {0x300, "AÀEÈIÌOÒUÙaàeèiìoòuùÜǛüǜNǸnǹĒḔēḕŌṐōṑWẀwẁÂẦâầĂẰăằ"
            "ÊỀêềÔỒôồƠỜơờƯỪưừYỲyỳЕЀИЍеѐиѝ"},
    {0x301, "AÁEÉIÍOÓUÚYÝaáeéiíoóuúyýCĆcćLĹlĺNŃnńRŔrŕSŚsśZŹzź"
            "ÜǗüǘGǴgǵÅǺåǻÆǼæǽØǾøǿÇḈçḉĒḖēḗÏḮïḯKḰkḱMḾmḿÕṌõṍŌṒōṓ"
            "PṔpṕŨṸũṹWẂwẃÂẤâấĂẮăắÊẾêếÔỐôốƠỚơớƯỨưứΑΆΕΈΗΉΙΊΟΌΥΎ"
            "ΩΏϊΐαάεέηήιίϋΰοόυύωώГЃКЌгѓкќ"},
    {0x302, "AÂEÊIÎOÔUÛaâeêiîoôuûCĈcĉGĜgĝHĤhĥJĴjĵSŜsŝWŴwŵYŶyŷ"
            "ZẐzẑẠẬạậẸỆẹệỌỘọộ"},
    {0x303, "AÃNÑOÕaãnñoõIĨiĩUŨuũVṼvṽÂẪâẫĂẴăẵEẼeẽÊỄêễÔỖôỗƠỠơỡ"
            "ƯỮưữYỸyỹ"},
    {0x304, "AĀaāEĒeēIĪiīOŌoōUŪuūÜǕüǖÄǞäǟȦǠȧǡÆǢæǣǪǬǫǭÖȪöȫÕȬõȭ"
            "ȮȰȯȱYȲyȳGḠgḡḶḸḷḹṚṜṛṝИӢиӣУӮуӯ"},
    {0x306, "AĂaăEĔeĕGĞgğIĬiĭOŎoŏUŬuŭȨḜȩḝẠẶạặУЎИЙийуўЖӁжӂАӐаӑ"
            "ЕӖеӗ"},
    {0x307, "CĊcċEĖeėGĠgġIİZŻzżAȦaȧOȮoȯBḂbḃDḊdḋFḞfḟHḢhḣMṀmṁNṄ"
            "nṅPṖpṗRṘrṙSṠsṡŚṤśṥŠṦšṧṢṨṣṩTṪtṫWẆwẇXẊxẋYẎyẏſẛ"},
    {0x308, "AÄEËIÏOÖUÜaäeëiïoöuüyÿYŸHḦhḧÕṎõṏŪṺūṻWẄwẅXẌxẍtẗΙΪ"
            "ΥΫιϊυϋЕЁІЇеёіїАӒаӓӘӚәӛЖӜжӝЗӞзӟИӤиӥОӦоӧӨӪөӫЭӬэӭУӰ"
            "уӱЧӴчӵЫӸыӹ"},
    {0x309, "AẢaảÂẨâẩĂẲăẳEẺeẻÊỂêểIỈiỉOỎoỏÔỔôổƠỞơởUỦuủƯỬưửYỶyỷ"},
    {0x30a, "AÅaåUŮuůwẘyẙ"},
    {0x30b, "OŐoőUŰuűУӲуӳ"},
    {0x30c, "CČcčDĎdďEĚeěLĽlľNŇnňRŘrřSŠsšTŤtťZŽzžAǍaǎIǏiǐOǑoǒ"
            "UǓuǔÜǙüǚGǦgǧKǨkǩƷǮʒǯjǰHȞhȟ"},
    {0x30f, "AȀaȁEȄeȅIȈiȉOȌoȍRȐrȑUȔuȕѴѶѵѷ"},
    {0x311, "AȂaȃEȆeȇIȊiȋOȎoȏRȒrȓUȖuȗ"},
    {0x31b, "OƠoơUƯuư"},
    {0x323, "BḄbḅDḌdḍHḤhḥKḲkḳLḶlḷMṂmṃNṆnṇRṚrṛSṢsṣTṬtṭVṾvṿWẈwẉ"
            "ZẒzẓAẠaạEẸeẹIỊiịOỌoọƠỢơợUỤuụƯỰưựYỴyỵ"},
    {0x324, "UṲuṳ"},
    {0x325, "AḀaḁ"},
    {0x326, "SȘsșTȚtț"},
    {0x327, "CÇcçGĢgģKĶkķLĻlļNŅnņRŖrŗSŞsşTŢtţEȨeȩDḐdḑHḨhḩ"},
    {0x328, "AĄaąEĘeęIĮiįUŲuųOǪoǫ"},
    {0x32d, "DḒdḓEḘeḙLḼlḽNṊnṋTṰtṱUṶuṷ"},
    {0x32e, "HḪhḫ"},
    {0x330, "EḚeḛIḬiḭUṴuṵ"},
    {0x331, "BḆbḇDḎdḏKḴkḵLḺlḻNṈnṉRṞrṟTṮtṯZẔzẕhẖ"},
    {0x3099, "かがきぎくぐけげこごさざしじすずせぜそぞただちぢつづてでとどはばひびふぶへべほぼうゔゝゞカガキギ"
             "クグケゲコゴサザシジスズセゼソゾタダチヂツヅテデトドハバヒビフブヘベホボウヴワヷヰヸヱヹヲヺヽヾ"},
    {0x309a, "はぱひぴふぷへぺほぽハパヒピフプヘペホポ"},
};

/* A Hangul syllable is a leading consonant, a vowel, and perhaps a trailing consonant, counted from 1. */
enum { SYLLABLE = 0xac00, LEAD = 0x1100, VOWEL = 0x1161, TRAIL = 0x11a7, LEADS = 19, VOWELS = 21, TRAILS = 28 };

typedef struct pair {
    uint32_t letter, mark, whole;
} pair;

/** Completes a pair of which either `whole` or the other two are given. Gives all zero when there is none. */
static pair find_pair(pair given) {
    for (int i = 0; i < BL_COUNT(accents); i++) {
        for (const char *at = accents[i].pairs; *at && (given.whole || given.mark == accents[i].mark);) {
            pair each = {.mark = accents[i].mark};
            at += bl_utf8_read(at, 4, &each.letter);
            at += bl_utf8_read(at, 4, &each.whole);
            if (given.whole ? given.whole == each.whole : given.letter == each.letter)
                return each;
        }
    }
    return (pair){0};
}

static bool is_syllable(uint32_t character) {
    return character - SYLLABLE < LEADS * VOWELS * TRAILS;
}

static uint32_t compose(uint32_t letter, uint32_t mark) {
    if (letter - LEAD < LEADS && mark - VOWEL < VOWELS)
        return SYLLABLE + ((letter - LEAD) * VOWELS + mark - VOWEL) * TRAILS;
    if (is_syllable(letter) && (letter - SYLLABLE) % TRAILS == 0 && mark - TRAIL - 1 < TRAILS - 1)
        return letter + mark - TRAIL;
    return mark < accents[0].mark ? 0 : find_pair((pair){letter, mark}).whole;
}

static pair decompose(uint32_t whole) {
    uint32_t index = whole - SYLLABLE;
    if (!is_syllable(whole))
        return whole < 0x80 ? (pair){0} : find_pair((pair){.whole = whole});
    return index % TRAILS ? (pair){whole - index % TRAILS, TRAIL + index % TRAILS}
                          : (pair){LEAD + index / TRAILS / VOWELS, VOWEL + index / TRAILS % VOWELS};
}

const char *bl_text_composed(bl_arena *arena, const char *text) {
    char *composed = bl_arena_take(arena, strlen(text) + 4, 1), *end = composed;
    for (int length; composed && *text;) {
        uint32_t letter, mark, whole;
        if ((length = bl_utf8_read(text, 4, &letter)) == 0) {
            *end++ = *text++;
            continue;
        }
        for (text += length; (length = bl_utf8_read(text, 4, &mark)) != 0 && (whole = compose(letter, mark)) != 0;
             text += length)
            letter = whole;
        end += bl_utf8_write(letter, end);
    }
    return composed ? composed : "";
}

const char *bl_text_decomposed(bl_arena *arena, const char *text) {
    enum { MOST_MARKS = 3 };
    bl_buffer out = {.allocator = arena->allocator};
    for (int length; *text; text += length ? length : 1) {
        uint32_t letter, marks[MOST_MARKS];
        if ((length = bl_utf8_read(text, 4, &letter)) == 0) {
            bl_buffer_add_byte(&out, *text);
            continue;
        }
        int count = 0;
        for (pair parts; count < MOST_MARKS && (parts = decompose(letter)).mark; letter = parts.letter)
            marks[count++] = parts.mark;
        bl_utf8_append(&out, letter);
        while (count)
            bl_utf8_append(&out, marks[--count]);
    }
    return bl_buffer_keep(&out, arena);
}

bool bl_text_is_ascii(const char *text) {
    while (*text && (unsigned char)*text < 0x80)
        text++;
    return !*text;
}
