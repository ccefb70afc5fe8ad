//! Where the data comes from: the tables that Boa bundles, and those of `icu_experimental_data` that it lacks.
//!
//! The second crate is macros that spell out values of types in a module named `icu`. Those belong to
//! `icu_experimental`, which would change the features that Boa is built with, so the few that we need are declared here.

use icu_provider::buf::{AsDeserializingBufferProvider, DeserializingBufferProvider};
use icu_provider::prelude::*;

pub(crate) use self::icu::experimental::dimension::provider::currency::{essentials, symbols};
pub(crate) use self::icu::experimental::dimension::provider::percent;
pub(crate) use self::icu::experimental::dimension::provider::units::categorized_display_names as units;
pub(crate) use self::icu::experimental::relativetime::provider as relative;
use crate::{Locale, Unsupported};

/// Boa's tables, which are read in place.
pub(crate) struct Bundled;

impl DynamicDataProvider<BufferMarker> for Bundled {
    fn load_data(
        &self,
        marker: DataMarkerInfo,
        request: DataRequest<'_>,
    ) -> Result<DataResponse<BufferMarker>, DataError> {
        boa_icu_provider::buffer().load_data(marker, request)
    }
}

pub(crate) fn bundled() -> DeserializingBufferProvider<'static, Bundled> {
    Bundled.as_deserializing()
}

pub(crate) struct Experimental;

icu_experimental_data::make_provider!(Experimental);

/// The entry of a table for `locale` or the nearest one. `attributes` chooses among several, and is otherwise empty.
pub(crate) fn load<M: DataMarker>(
    provider: &impl DataProvider<M>,
    locale: &Locale,
    attributes: &str,
) -> Result<DataPayload<M>, Unsupported> {
    request(provider, locale, attributes).map(|response| response.payload)
}

/// Like [`load`]. The response also names the locale that it is from, if that is another one.
pub(crate) fn request<M: DataMarker>(
    provider: &impl DataProvider<M>,
    locale: &Locale,
    attributes: &str,
) -> Result<DataResponse<M>, Unsupported> {
    let attributes = DataMarkerAttributes::try_from_str(attributes).map_err(|_| Unsupported(attributes.to_owned()))?;
    let locale = DataLocale::from(&locale.id);
    let id = DataIdentifierBorrowed::for_marker_attributes_and_locale(attributes, &locale);
    provider.load(DataRequest { id, ..Default::default() }).map_err(Unsupported::from_icu)
}

/// Declares each marker for a table of `$entry`, and fills the table by the macro that follows its name.
macro_rules! tables {
    ($entry:ty: $($marker:ident $fill:ident),+ $(,)?) => {$(
        icu_provider::data_marker!($marker, $entry);
        const _: () = {
            use crate::data::icu;
            icu_experimental_data::$fill!(crate::data::Experimental);
        };
    )+};
}

#[allow(dead_code, clippy::undocumented_unsafe_blocks, reason = "the macros fill every field, from checked bytes")]
mod icu {
    pub(crate) use icu_plurals as plurals;

    pub(crate) mod experimental {
        pub(crate) mod relativetime {
            pub(crate) mod provider {
                use icu_pattern::SinglePlaceholderPattern;
                use icu_plurals::provider::PluralElementsPackedCow;

                #[derive(yoke::Yokeable)]
                #[yoke(prove_covariance_manually)]
                pub struct RelativeTimePatternData<'a> {
                    /// Such as "yesterday" for -1.
                    pub relatives: zerovec::ZeroMap<'a, i8, str>,
                    pub past: PluralElementsPackedCow<'a, SinglePlaceholderPattern>,
                    pub future: PluralElementsPackedCow<'a, SinglePlaceholderPattern>,
                }

                tables! { RelativeTimePatternData<'static>:
                    LongSecondRelativeV1 impl_long_second_relative_v1,
                    ShortSecondRelativeV1 impl_short_second_relative_v1,
                    NarrowSecondRelativeV1 impl_narrow_second_relative_v1,
                    LongMinuteRelativeV1 impl_long_minute_relative_v1,
                    ShortMinuteRelativeV1 impl_short_minute_relative_v1,
                    NarrowMinuteRelativeV1 impl_narrow_minute_relative_v1,
                    LongHourRelativeV1 impl_long_hour_relative_v1,
                    ShortHourRelativeV1 impl_short_hour_relative_v1,
                    NarrowHourRelativeV1 impl_narrow_hour_relative_v1,
                    LongDayRelativeV1 impl_long_day_relative_v1,
                    ShortDayRelativeV1 impl_short_day_relative_v1,
                    NarrowDayRelativeV1 impl_narrow_day_relative_v1,
                    LongWeekRelativeV1 impl_long_week_relative_v1,
                    ShortWeekRelativeV1 impl_short_week_relative_v1,
                    NarrowWeekRelativeV1 impl_narrow_week_relative_v1,
                    LongMonthRelativeV1 impl_long_month_relative_v1,
                    ShortMonthRelativeV1 impl_short_month_relative_v1,
                    NarrowMonthRelativeV1 impl_narrow_month_relative_v1,
                    LongQuarterRelativeV1 impl_long_quarter_relative_v1,
                    ShortQuarterRelativeV1 impl_short_quarter_relative_v1,
                    NarrowQuarterRelativeV1 impl_narrow_quarter_relative_v1,
                    LongYearRelativeV1 impl_long_year_relative_v1,
                    ShortYearRelativeV1 impl_short_year_relative_v1,
                    NarrowYearRelativeV1 impl_narrow_year_relative_v1,
                }
            }
        }

        pub(crate) mod dimension {
            pub(crate) mod provider {
                pub(crate) mod currency {
                    pub(crate) mod essentials {
                        /// The first placeholder is the number, and the second the currency.
                        #[derive(yoke::Yokeable)]
                        pub struct CurrencyEssentials<'a> {
                            pub patterns: zerovec::VarZeroVec<'a, icu_pattern::DoublePlaceholderPattern>,
                            pub indices: PatternIndices,
                        }

                        pub struct PatternIndices {
                            pub standard: u8,
                            pub standard_negative: Option<u8>,
                            pub standard_alpha_next_to_number: u8,
                            pub standard_alpha_next_to_number_negative: Option<u8>,
                            pub accounting_positive: u8,
                            pub accounting_negative: Option<u8>,
                            pub accounting_alpha_next_to_number_positive: u8,
                            pub accounting_alpha_next_to_number_negative: Option<u8>,
                        }

                        tables! { CurrencyEssentials<'static>: CurrencyEssentialsV1 impl_currency_essentials_v1 }
                    }

                    pub(crate) mod fractions {
                        /// By a currency's code, two bytes whose lowest four bits are its number of decimals.
                        #[derive(yoke::Yokeable)]
                        #[yoke(prove_covariance_manually)]
                        pub struct CurrencyFractions<'a> {
                            pub fractions: zerovec::ZeroMap<'a, [u8; 3], u16>,
                            pub default: FractionInfo,
                        }

                        pub struct FractionInfo {
                            pub digits: u8,
                            pub rounding: Rounding,
                            pub cash_digits: Option<u8>,
                            pub cash_rounding: Option<Rounding>,
                        }

                        pub enum Rounding {
                            R1,
                        }

                        tables! { CurrencyFractions<'static>: CurrencyFractionsV1 impl_currency_fractions_v1 }
                    }

                    pub(crate) mod symbols {
                        /// Two flags, and the symbol.
                        type CurrencySymbol =
                            zerovec::VarZeroCow<'static, zerovec::ule::vartuple::VarTupleULE<u8, str>>;

                        tables! { CurrencySymbol: CurrencySymbolsV1 impl_currency_symbols_v1 }
                    }
                }

                pub(crate) mod percent {
                    use std::borrow::Cow;

                    #[derive(yoke::Yokeable)]
                    pub struct PercentEssentials<'a> {
                        /// The first placeholder is the number, and the second the sign.
                        pub signed_pattern: zerovec::VarZeroCow<'a, icu_pattern::DoublePlaceholderPattern>,
                        pub unsigned_pattern: zerovec::VarZeroCow<'a, icu_pattern::SinglePlaceholderPattern>,
                        pub approximately_sign: Cow<'a, str>,
                        pub minus_sign: Cow<'a, str>,
                        pub plus_sign: Cow<'a, str>,
                    }

                    tables! { PercentEssentials<'static>: PercentEssentialsV1 impl_percent_essentials_v1 }
                }

                pub(crate) mod units {
                    pub(crate) mod categorized_display_names {
                        pub type Names = icu_plurals::provider::PluralElementsPackedCow<
                            'static,
                            icu_pattern::SinglePlaceholderPattern,
                        >;

                        tables! { Names:
                            UnitsNamesAreaCoreV1 impl_units_names_area_core_v1,
                            UnitsNamesAreaExtendedV1 impl_units_names_area_extended_v1,
                            UnitsNamesAreaOutlierV1 impl_units_names_area_outlier_v1,
                            UnitsNamesDurationCoreV1 impl_units_names_duration_core_v1,
                            UnitsNamesDurationExtendedV1 impl_units_names_duration_extended_v1,
                            UnitsNamesDurationOutlierV1 impl_units_names_duration_outlier_v1,
                            UnitsNamesLengthCoreV1 impl_units_names_length_core_v1,
                            UnitsNamesLengthExtendedV1 impl_units_names_length_extended_v1,
                            UnitsNamesLengthOutlierV1 impl_units_names_length_outlier_v1,
                            UnitsNamesMassCoreV1 impl_units_names_mass_core_v1,
                            UnitsNamesMassExtendedV1 impl_units_names_mass_extended_v1,
                            UnitsNamesMassOutlierV1 impl_units_names_mass_outlier_v1,
                            UnitsNamesVolumeCoreV1 impl_units_names_volume_core_v1,
                            UnitsNamesVolumeExtendedV1 impl_units_names_volume_extended_v1,
                            UnitsNamesVolumeOutlierV1 impl_units_names_volume_outlier_v1,
                        }
                    }
                }
            }
        }
    }
}
