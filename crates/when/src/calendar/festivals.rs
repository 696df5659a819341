//! Days with names: Taiwan's festivals, the solar terms, and the common Western days.

use super::Weekday::{Monday, Sunday};
use super::YearDay;
use super::YearDay::{DaysAfterEaster, DaysAfterThanksgiving, DaysBeforeLunarNewYear, SolarTerm};

/// A day with a name.
pub struct Festival {
    pub day: YearDay,
    pub chinese: &'static str,
    pub english: &'static str,
    /// Everything it is called, as a word list for the grammar.
    pub words: &'static str,
}

const fn named(day: YearDay, chinese: &'static str, english: &'static str, words: &'static str) -> Festival {
    Festival {
        day,
        chinese,
        english,
        words,
    }
}

const fn solar(month: i32, day: i32) -> YearDay {
    YearDay::fixed(month, day)
}

const fn lunar(month: i32, day: i32) -> YearDay {
    YearDay::lunar(month, day)
}

/// The days that Taiwan marks.
#[rustfmt::skip]
pub const TAIWAN: &[Festival] = &[
    named(solar(1, 1), "元旦", "New Year's Day", "元旦|开国纪念日|new year|new years|new year's|new year day|new years day|new year's day"),
    named(solar(2, 14), "情人節", "Valentine's Day", "情人节|西洋情人节|valentine's|valentines|valentine's day|valentines day|valentine day"),
    named(solar(2, 28), "和平紀念日", "Peace Memorial Day", "228|二二八|和平纪念日|二二八纪念日|二二八和平纪念日|228纪念日|228和平纪念日|peace memorial day"),
    named(solar(3, 8), "婦女節", "Women's Day", "妇女节|三八妇女节|women's day|womens day|international women's day"),
    named(solar(3, 12), "植樹節", "Taiwan's Arbor Day", "植树节|arbor day|taiwan's arbor day"),
    named(solar(3, 29), "青年節", "Taiwan's Youth Day", "青年节|youth day|taiwan's youth day"),
    named(solar(4, 4), "兒童節", "Taiwan's Children's Day", "儿童节|children's day|childrens day|taiwan's children's day"),
    named(solar(5, 1), "勞動節", "Workers' Day", "劳动节|五一劳动节|may day|workers' day|international workers' day|international workers day"),
    named(YearDay::nth(5, 2, Sunday), "母親節", "Mother's Day", "母亲节|mother's day|mothers day|mothers' day"),
    named(solar(8, 8), "父親節", "Taiwan's Father's Day", "父亲节|爸爸节|八八节|father's day|fathers day|fathers' day|taiwan's father's day"),
    named(solar(9, 3), "軍人節", "Taiwan's Armed Forces Day", "军人节|armed forces day|taiwan's armed forces day"),
    named(solar(9, 28), "教師節", "Taiwan's Teachers' Day", "教师节|孔子诞辰|孔子诞辰纪念日|teachers' day|teacher's day|teachers day|taiwan's teachers' day"),
    named(solar(10, 10), "國慶日", "Taiwan's National Day", "国庆|国庆日|国庆节|双十节|双十国庆|national day|double ten day|double tenth|taiwan's national day"),
    named(solar(10, 25), "光復節", "Retrocession Day", "光复节|台湾光复节|retrocession day"),
    named(solar(10, 31), "萬聖節", "Halloween", "万圣节|万圣夜|halloween"),
    named(solar(12, 24), "平安夜", "Christmas Eve", "平安夜|圣诞夜|耶诞夜|christmas eve|xmas eve"),
    named(solar(12, 25), "聖誕節", "Christmas", "圣诞节|耶诞节|christmas|christmas day|xmas"),
    named(solar(12, 25), "行憲紀念日", "Constitution Day", "行宪纪念日|constitution day"),
    named(solar(12, 31), "跨年夜", "New Year's Eve", "跨年|跨年夜|new year's eve|new years eve|new year eve"),
    named(DaysBeforeLunarNewYear(2), "小年夜", "Little New Year's Eve", "小年夜|little new year's eve"),
    named(DaysBeforeLunarNewYear(1), "除夕", "Lunar New Year's Eve", "除夕|除夕夜|大年夜|大年三十|年三十|lunar new year's eve|chinese new year's eve"),
    named(lunar(1, 1), "春節", "Lunar New Year", "春节|过年|农历年|农历新年|农历春节|lunar new year|chinese new year|spring festival"),
    named(lunar(1, 9), "天公生", "Jade Emperor's Birthday", "天公生|jade emperor's birthday"),
    named(lunar(1, 15), "元宵節", "Lantern Festival", "元宵|元宵节|上元节|lantern festival"),
    named(lunar(2, 2), "頭牙", "Touya", "头牙|touya"),
    named(lunar(3, 23), "媽祖生", "Mazu's Birthday", "妈祖生|妈祖生日|妈祖诞辰|妈祖圣诞|mazu's birthday"),
    named(SolarTerm(15), "清明節", "Tomb Sweeping Day", "清明节|扫墓节|民族扫墓节|tomb sweeping day|qingming festival"),
    named(lunar(5, 5), "端午節", "Dragon Boat Festival", "端午|端午节|dragon boat festival"),
    named(lunar(7, 1), "鬼門開", "Ghost Gate Opening", "鬼门开|ghost gate opening"),
    named(lunar(7, 7), "七夕", "Qixi", "七夕|七夕情人节|qixi|qixi festival"),
    named(lunar(7, 15), "中元節", "Ghost Festival", "中元|中元节|ghost festival"),
    named(lunar(8, 15), "中秋節", "Mid-Autumn Festival", "中秋|中秋节|mid autumn|mid autumn festival|moon festival"),
    named(lunar(9, 9), "重陽節", "Double Ninth Festival", "重阳|重阳节|double ninth festival"),
    named(lunar(12, 8), "臘八", "Laba Festival", "腊八|腊八节|laba festival"),
    named(lunar(12, 16), "尾牙", "Weiya", "尾牙|weiya"),
];

/// The 24 solar terms.
pub const TERMS: &[Festival] = &[
    named(SolarTerm(285), "小寒", "Minor Cold", "小寒|minor cold"),
    named(SolarTerm(300), "大寒", "Major Cold", "大寒|major cold"),
    named(SolarTerm(315), "立春", "Start of Spring", "立春|start of spring"),
    named(SolarTerm(330), "雨水", "Rain Water", "雨水|rain water"),
    named(
        SolarTerm(345),
        "驚蟄",
        "Awakening of Insects",
        "惊蛰|awakening of insects",
    ),
    named(
        SolarTerm(0),
        "春分",
        "Spring Equinox",
        "春分|spring equinox|vernal equinox",
    ),
    named(SolarTerm(15), "清明", "Qingming", "清明|qingming"),
    named(SolarTerm(30), "穀雨", "Grain Rain", "谷雨|grain rain"),
    named(SolarTerm(45), "立夏", "Start of Summer", "立夏|start of summer"),
    named(SolarTerm(60), "小滿", "Grain Buds", "小满|grain buds"),
    named(SolarTerm(75), "芒種", "Grain in Ear", "芒种|grain in ear"),
    named(SolarTerm(90), "夏至", "Summer Solstice", "夏至|summer solstice"),
    named(SolarTerm(105), "小暑", "Minor Heat", "小暑|minor heat"),
    named(SolarTerm(120), "大暑", "Major Heat", "大暑|major heat"),
    named(SolarTerm(135), "立秋", "Start of Autumn", "立秋|start of autumn"),
    named(SolarTerm(150), "處暑", "End of Heat", "处暑|end of heat"),
    named(SolarTerm(165), "白露", "White Dew", "白露|white dew"),
    named(
        SolarTerm(180),
        "秋分",
        "Autumn Equinox",
        "秋分|autumn equinox|autumnal equinox|fall equinox",
    ),
    named(SolarTerm(195), "寒露", "Cold Dew", "寒露|cold dew"),
    named(SolarTerm(210), "霜降", "Frost's Descent", "霜降|frost's descent"),
    named(SolarTerm(225), "立冬", "Start of Winter", "立冬|start of winter"),
    named(SolarTerm(240), "小雪", "Minor Snow", "小雪|minor snow"),
    named(SolarTerm(255), "大雪", "Major Snow", "大雪|major snow"),
    named(SolarTerm(270), "冬至", "Winter Solstice", "冬至|winter solstice"),
];

/// Days that are understood, but that the almanac does not list.
#[rustfmt::skip]
const ELSEWHERE: &[Festival] = &[
    named(YearDay::nth(1, 3, Monday), "馬丁路德金紀念日", "MLK Day", "mlk day|martin luther king day|martin luther king jr day"),
    named(solar(2, 2), "土撥鼠日", "Groundhog Day", "groundhog day"),
    named(YearDay::nth(2, 3, Monday), "總統日", "Presidents' Day", "presidents' day|presidents day|president's day"),
    named(solar(3, 14), "白色情人節", "White Day", "白色情人节|white day"),
    named(solar(3, 17), "聖派翠克節", "St Patrick's Day", "saint patrick|saint patrick's day|st patrick's day|st. patrick's day|st patricks day"),
    named(solar(4, 1), "愚人節", "April Fools' Day", "愚人节|april fools|april fools day|april fools' day|april fool's day"),
    named(DaysAfterEaster(-47), "懺悔星期二", "Mardi Gras", "忏悔星期二|mardi gras|shrove tuesday"),
    named(DaysAfterEaster(-46), "聖灰星期三", "Ash Wednesday", "圣灰星期三|ash wednesday"),
    named(DaysAfterEaster(-7), "棕枝主日", "Palm Sunday", "棕枝主日|palm sunday"),
    named(DaysAfterEaster(-2), "耶穌受難日", "Good Friday", "耶稣受难日|good friday"),
    named(DaysAfterEaster(0), "復活節", "Easter", "复活节|easter|easter day|easter sunday"),
    named(DaysAfterEaster(1), "復活節星期一", "Easter Monday", "复活节星期一|easter monday"),
    named(solar(4, 22), "世界地球日", "Earth Day", "地球日|世界地球日|earth day"),
    named(YearDay::nth(5, -1, Monday), "陣亡將士紀念日", "Memorial Day", "memorial day"),
    named(solar(6, 19), "六月節", "Juneteenth", "juneteenth"),
    named(solar(7, 4), "美國獨立紀念日", "Independence Day", "美国独立纪念日|美国国庆|independence day"),
    named(solar(11, 11), "雙十一", "Singles' Day", "双十一|双11|光棍节|singles' day|singles day|veterans day"),
    named(DaysAfterThanksgiving(0), "感恩節", "Thanksgiving", "感恩节|thanksgiving|thanksgiving day"),
    named(DaysAfterThanksgiving(1), "黑色星期五", "Black Friday", "黑色星期五|black friday"),
    named(DaysAfterThanksgiving(4), "網路星期一", "Cyber Monday", "网路星期一|cyber monday"),
    named(solar(12, 26), "節禮日", "Boxing Day", "boxing day"),
];

pub fn all() -> impl Iterator<Item = &'static Festival> {
    TAIWAN.iter().chain(TERMS).chain(ELSEWHERE)
}
