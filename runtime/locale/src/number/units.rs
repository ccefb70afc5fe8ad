//! The names of units of measure.

use icu_provider::marker::ErasedMarker;
use icu_provider::{DataMarker, DataPayload, DataProvider};

use crate::data::units::*;
use crate::data::{Experimental, request};
use crate::{Keyword, Locale, Unsupported, Width};

/// A pattern for each plural form.
pub(super) type UnitNames = DataPayload<ErasedMarker<Names>>;

/// The names, and how near the locale that they are from is to `locale`.
fn look_in<M: DataMarker<DataStruct = Names>>(locale: &Locale, name: &str) -> Option<(UnitNames, usize)>
where
    Experimental: DataProvider<M>,
{
    let response = request::<M>(&Experimental, locale, name).ok()?;
    let nearness = match response.metadata.locale {
        None => usize::MAX,
        Some(origin) if origin.is_unknown() => 0,
        Some(origin) => origin.to_string().len(),
    };
    Some((response.payload.cast(), nearness))
}

/// ICU4X has the units of area, duration, length, mass and volume. How usual one is in a locale decides its table.
pub(super) fn names(locale: &Locale, unit: &str, width: Width) -> Result<UnitNames, Unsupported> {
    let tables = [
        look_in::<UnitsNamesAreaCoreV1>,
        look_in::<UnitsNamesAreaExtendedV1>,
        look_in::<UnitsNamesAreaOutlierV1>,
        look_in::<UnitsNamesDurationCoreV1>,
        look_in::<UnitsNamesDurationExtendedV1>,
        look_in::<UnitsNamesDurationOutlierV1>,
        look_in::<UnitsNamesLengthCoreV1>,
        look_in::<UnitsNamesLengthExtendedV1>,
        look_in::<UnitsNamesLengthOutlierV1>,
        look_in::<UnitsNamesMassCoreV1>,
        look_in::<UnitsNamesMassExtendedV1>,
        look_in::<UnitsNamesMassOutlierV1>,
        look_in::<UnitsNamesVolumeCoreV1>,
        look_in::<UnitsNamesVolumeExtendedV1>,
        look_in::<UnitsNamesVolumeOutlierV1>,
    ];
    let name = format!("{}-{unit}", width.word());
    let nearest = tables.iter().filter_map(|look_in| look_in(locale, &name)).max_by_key(|(_, nearness)| *nearness);
    nearest.map(|(names, _)| names).ok_or_else(|| Unsupported(format!("the unit {unit}")))
}
