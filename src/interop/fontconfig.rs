//! The system's fontconfig, which is opened at run time.

cfg_select! {
    any(target_os = "linux", target_os = "freebsd") => {
        pub(crate) use present::Config;
    }
    _ => {
        pub(crate) use absent::Config;
    }
}

#[cfg(any(target_os = "linux", target_os = "freebsd"))]
mod present {
    use std::ffi::{CStr, CString};
    use std::ptr::{NonNull, null_mut};

    use fontconfig_sys::constants::FC_FAMILY;
    use fontconfig_sys::statics::LIB_RESULT;
    use fontconfig_sys::{Fc, FcConfig, FcMatchPattern, FcResultMatch};

    /// The rules in fontconfig's configuration files.
    pub(crate) struct Config {
        library: &'static Fc,
        raw: NonNull<FcConfig>,
    }

    // SAFETY: a configuration belongs to no thread, and this is the only pointer to it.
    unsafe impl Send for Config {}

    impl Config {
        /// `None` where fontconfig is not installed.
        pub fn load() -> Option<Self> {
            let library = LIB_RESULT.as_ref().ok()?;
            // SAFETY: it takes no argument, and returns a new configuration or null.
            let raw = NonNull::new(unsafe { (library.FcInitLoadConfig)() })?;
            Some(Self { library, raw })
        }

        /// Applies the substitution rules to a list of families, and returns the new list.
        pub fn substitute(&self, families: &[&str]) -> Vec<String> {
            let library = self.library;
            let key = FC_FAMILY.as_ptr();
            let mut found = Vec::new();
            // SAFETY: the pattern is not null, and is destroyed last. It copies the strings that it is given,
            // and owns those that it returns, which end with a NUL.
            unsafe {
                let pattern = (library.FcPatternCreate)();
                if pattern.is_null() {
                    return found;
                }
                for family in families.iter().filter_map(|&family| CString::new(family).ok()) {
                    (library.FcPatternAddString)(pattern, key, family.as_ptr().cast());
                }
                (library.FcConfigSubstitute)(self.raw.as_ptr(), pattern, FcMatchPattern);
                let mut name = null_mut();
                while (library.FcPatternGetString)(pattern, key, found.len() as _, &mut name) == FcResultMatch
                {
                    found.push(CStr::from_ptr(name.cast()).to_string_lossy().into_owned());
                }
                (library.FcPatternDestroy)(pattern);
            }
            found
        }
    }

    impl Drop for Config {
        fn drop(&mut self) {
            // SAFETY: `load` made it, and nothing else refers to it.
            unsafe { (self.library.FcConfigDestroy)(self.raw.as_ptr()) }
        }
    }
}

#[cfg(not(any(target_os = "linux", target_os = "freebsd")))]
mod absent {
    pub(crate) enum Config {}

    impl Config {
        pub fn load() -> Option<Self> {
            None
        }

        pub fn substitute(&self, _families: &[&str]) -> Vec<String> {
            match *self {}
        }
    }
}
