//! The recipes of the common shapes of record. The order of the draws decides the digests.

use super::{RECORDS, Rng, T0, put};
use crate::model::*;

pub fn person(g: &mut Rng) -> Person<String> {
    Person {
        user_name: g.text(5, 16),
        favorite_number: g.opt(70, |g| g.mag(1, 20)),
        interests: g.texts(4),
    }
}

pub fn trade(g: &mut Rng, i: i64) -> Trade {
    Trade {
        trade_id: 5_000_000_000 + i,
        timestamp: T0 + 1000 * i + g.below(1000) as i64,
        instrument_id: g.mag(1, 16) as i32,
        account_id: g.range(1, 50_000_000),
        side: Side::ALL[g.below(2)],
        order_type: *g.pick(OrderType::ALL),
        price: g.range(100, 500_000) as f64 / 100.0,
        quantity: g.mag(1, 17),
        fee: g.below(4096) as f32 / 256.0,
        position_delta: g.mag(1, 24) * if g.chance(50) { -1 } else { 1 },
        venue_id: g.below(40) as i32,
        is_maker: g.chance(45),
    }
}

pub type OrderedEvent = Event<String, Pairs<String>>;

fn event(g: &mut Rng, i: i64, agents: &[String]) -> OrderedEvent {
    const KEYS: [&str; 8] = [
        "source",
        "medium",
        "variant",
        "category",
        "product_id",
        "position",
        "currency",
        "content_type",
    ];
    let latitude;
    Event {
        event_id: g.hex(32),
        timestamp: T0 + 1000 * i + g.below(1000) as i64,
        event_type: *g.pick(EventType::ALL),
        user_id: g.opt(70, |g| g.range(1, 2_000_000_000)),
        session_id: g.hex(16),
        sequence: g.mag(1, 12),
        url: g.text(20, 120),
        referrer: g.opt(60, |g| g.text(20, 120)),
        page_title: g.opt(80, |g| g.text(10, 60)),
        user_agent: g.pick(agents).clone(),
        ip_address: g.opt(90, |g| [(); 4].map(|()| g.below(256).to_string()).join(".")),
        locale: g.pick(&["en-US", "en-GB", "de-DE", "fr-FR", "ja-JP", "pt-BR"]).to_string(),
        device: Device {
            os: g.pick(&["Android", "Windows", "iPhone OS", "macOS", "Linux"]).to_string(),
            model: g.opt(60, |g| g.text(5, 20)),
            screen_width: g.range(320, 3840) as i32,
            screen_height: g.range(480, 2160) as i32,
            is_mobile: g.chance(60),
        },
        city: g.opt(70, |g| g.text(5, 20)),
        latitude: {
            latitude = g.opt(40, |g| g.range(-900_000, 900_000) as f64 / 10_000.0);
            latitude
        },
        longitude: latitude.map(|_| g.range(-1_800_000, 1_800_000) as f64 / 10_000.0),
        campaign: g.opt(20, |g| g.text(8, 30)),
        search_query: g.opt(10, |g| g.text(5, 40)),
        duration_ms: g.opt(50, |g| g.mag(4, 18) as i32),
        revenue: g.opt(5, |g| g.range(100, 50_000) as f64 / 100.0),
        status_code: if g.chance(90) { 200 } else { [301, 304, 404, 500][g.below(4)] },
        is_bot: g.chance(3),
        experiment: g.opt(30, |g| g.text(8, 24)),
        schema_version: 2,
        properties: {
            let (count, start) = (g.range(0, 6) as usize, g.below(8));
            Pairs((0..count).map(|j| (KEYS[(start + j) % 8].to_string(), g.text(5, 40))).collect())
        },
    }
}

pub fn event_old(g: &mut Rng, e: &OrderedEvent, out: &mut Vec<u8>) {
    use EventType::*;
    let symbols = [AddToCart, Click, Login, Logout, PageView, Purchase, Scroll, Search];
    let event_type = symbols.iter().position(|&s| s == e.event_type).unwrap() as i32;
    let (legacy_token, debug_tags) = (g.hex(24), g.texts(3));
    put!(
        out,
        e.event_id,
        e.timestamp,
        event_type,
        e.user_id,
        e.session_id,
        legacy_token,
        e.sequence
    );
    put!(
        out,
        e.user_agent,
        e.referrer,
        e.page_title,
        e.url,
        e.ip_address,
        e.locale,
        e.device,
        e.city
    );
    put!(
        out,
        e.latitude,
        e.longitude,
        e.campaign,
        e.search_query,
        e.duration_ms,
        e.revenue,
        debug_tags
    );
    put!(out, e.status_code, e.is_bot, e.properties);
}

pub fn series(g: &mut Rng, i: i64) -> Series {
    let count = g.range(224, 288);
    let delta = |g: &mut Rng| {
        let k = g.range(1, 6);
        let z = g.range(if k == 1 { 0 } else { 1 << (7 * (k - 1)) }, (1 << (7 * k)) - 1);
        if z % 2 == 0 { z >> 1 } else { -(z >> 1) - 1 }
    };
    Series {
        series_id: i,
        start: T0 + 60_000_000 * i,
        deltas: (0..count).map(|_| delta(g)).collect(),
        values: (0..count).map(|_| g.range(-1_000_000, 1_000_000) as f64 / 1000.0).collect(),
    }
}

pub fn blob(g: &mut Rng, i: i64, mebibytes: usize) -> OwnedBlob {
    Blob {
        id: i,
        name: g.text(10, 40),
        created: T0 + 1_000_000 * i,
        payload: (0..mebibytes << 17)
            .flat_map(|_| g.draw().to_le_bytes())
            .collect::<Vec<u8>>()
            .into(),
    }
}

pub fn events() -> impl Iterator<Item = OrderedEvent> {
    let mut g = Rng(3);
    let agents: Vec<_> = (0..64).map(|_| g.text(60, 120)).collect();
    (0..RECORDS).map(move |i| event(&mut g, i, &agents))
}
