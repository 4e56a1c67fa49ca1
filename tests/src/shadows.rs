macro_rules! shadow {
    ($($name:ident)*) => {$(
        #[allow(dead_code, nonstandard_style)]
        struct $name;
    )*};
}

shadow! {
    Box Clone Copy Debug Default Eq Err From Hash HashMap Into Iterator None Ok Option Ord PartialEq
    PartialOrd Result Send Sized Some String ToOwned TryFrom Vec avro_runtime core std
}
