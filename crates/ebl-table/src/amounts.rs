//! Numbers as people write them: `1.234,5`, `$5`, `12 kg`, `50 %`, `(250)`.

const CURRENCIES: &str = "$€£¥₹₩₽₺";
const SPACERS: &str = " '’\u{a0}\u{2009}\u{202f}";
/// Stands for the unit of a bound such as `<5`, which is no number.
pub(crate) const BOUND: &str = "<";

/// A cell that holds one number, taken apart.
pub(crate) struct Amount<'a> {
    is_negative: bool,
    /// With their marks and spacers.
    digits: &'a str,
    /// Empty for a sum of money too, since its sign is often left out.
    pub unit: &'a str,
}

impl<'a> Amount<'a> {
    pub(crate) fn of(cell: &'a str) -> Option<Self> {
        let bracketed = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let text = bracketed.unwrap_or(cell);
        let (before, rest) = text.split_at(text.find(|sign: char| sign.is_ascii_digit())?);
        let is_in_number =
            |sign: char| sign.is_ascii_digit() || ".,".contains(sign) || SPACERS.contains(sign);
        let (digits, after) =
            rest.split_at(rest.find(|sign| !is_in_number(sign)).unwrap_or(rest.len()));
        let is_prefix = |sign: char| CURRENCIES.contains(sign) || "+-− <>=≤≥~".contains(sign);
        let is_suffix = |sign: char| {
            sign.is_alphabetic() || CURRENCIES.contains(sign) || "%‰°/²³ ".contains(sign)
        };
        let unit = match after.trim_matches(|sign| CURRENCIES.contains(sign)) {
            _ if before.contains(['<', '>', '=', '≤', '≥', '~']) => BOUND,
            unit => unit,
        };
        let is_negative = bracketed.is_some() || before.contains(['-', '−']);
        let digits = digits.trim_end_matches(|sign| SPACERS.contains(sign));
        (before.chars().all(is_prefix) && after.chars().all(is_suffix)).then_some(Self {
            is_negative,
            digits,
            unit,
        })
    }

    /// Its one mark, if that could be decimal or group thousands, as in `2.921`.
    pub(crate) fn doubtful_mark(&self) -> Option<char> {
        let (head, tail) = self.digits.split_once(['.', ','])?;
        let is_group = tail.len() == 3 && tail.bytes().all(|digit| digit.is_ascii_digit());
        let is_lead = (1..=3).contains(&head.len()) && !head.starts_with('0');
        (is_lead && is_group).then(|| self.digits.as_bytes()[head.len()].into())
    }

    /// The decimal mark of whoever wrote it, if it shows that.
    pub(crate) fn decimal_mark(&self) -> Option<char> {
        let last = self.digits.chars().rfind(|sign| ".,".contains(*sign))?;
        let is_repeated = self.digits.matches(last).count() > 1;
        self.doubtful_mark().is_none().then_some(if is_repeated { other_mark(last) } else { last })
    }

    /// Whether it is a whole number that is nearly large enough to be grouped.
    pub(crate) fn is_in_the_hundreds(&self) -> bool {
        self.digits.len() == 3 && self.digits.bytes().all(|digit| digit.is_ascii_digit())
    }

    /// Its value, with `usual` as the decimal mark unless it shows its own. A percentage is a share of 1.
    pub(crate) fn value(&self, usual: char) -> Option<f64> {
        let mark = self.decimal_mark().unwrap_or(usual);
        let (whole, fraction) = self.digits.split_once(mark).unwrap_or((self.digits, ""));
        let groups = Vec::from_iter(whole.split(|sign: char| !sign.is_ascii_digit()));
        // In India, all groups but the last have two digits.
        let is_grouped = match groups[..] {
            [first, ref middle @ .., last] => {
                first.len() <= 3
                    && last.len() == 3
                    && middle.iter().all(|group| (2..=3).contains(&group.len()))
            }
            _ => true,
        };
        let (sign, exponent) =
            (if self.is_negative { "-" } else { "" }, if self.unit == "%" { -2 } else { 0 });
        format!("{sign}{}.{fraction}e{exponent}", groups.concat())
            .parse()
            .ok()
            .filter(|_| is_grouped)
    }
}

pub(crate) fn other_mark(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

/// The decimal mark of these cells, if any shows it and none shows the other.
pub(crate) fn shown_decimal_mark<'a>(cells: impl Iterator<Item = &'a str>) -> Option<char> {
    let amounts = cells.filter(|cell| cell.contains(['.', ','])).filter_map(Amount::of);
    let mut marks =
        amounts.filter_map(|amount| amount.value('.').and(amount.decimal_mark())).take(100);
    marks.next().filter(|&first| marks.all(|mark| mark == first))
}
