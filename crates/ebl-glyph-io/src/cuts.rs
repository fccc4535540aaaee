//! The folder of cut glyphs, and what earlier runs left in it.
//!
//! Each cut notes the checksum of its page and the place where it was put. One that was changed or moved since
//! is a user's work.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use ebl_files::folders::{ending, entries, files_under};
use ebl_files::names::{composed, folder_name, spelt_out, stem};
use ebl_files::own_work::{is_uncorrected, source_of, with_source, write_marked};
use ebl_image::png_of;
use image::GrayImage;

use crate::{Error, Warning};

struct Earlier {
    path: PathBuf,
    /// The checksum of its page, if it says.
    page: Option<u32>,
    is_ours: bool,
}

pub(crate) struct Cuts<'a> {
    folder: &'a Path,
    /// By the stem of their page, in lower case.
    earlier: HashMap<String, Vec<Earlier>>,
    stems: HashSet<String>,
    /// The earlier cuts of this run's pages, until they are written again.
    stale: HashSet<PathBuf>,
    /// The names of those that a user has changed or moved.
    sorted: HashMap<String, PathBuf>,
}

/// The folder and the name, which are the same from wherever they are looked at.
fn place(file: &Path, folder: &Path) -> String {
    let parts = file.strip_prefix(folder).unwrap_or(file).iter().map(composed);
    Vec::from_iter(parts).join("/")
}

impl<'a> Cuts<'a> {
    pub(crate) fn in_folder(folder: &'a Path) -> Result<Self, Error> {
        let (files, mut earlier) = (
            folder.is_dir().then(|| files_under(folder)).transpose()?,
            HashMap::<_, Vec<_>>::new(),
        );
        for path in files.into_iter().flatten().filter(|file| ending(file) == "png") {
            let Some(page_stem) = stem(&path).rsplitn(3, '-').nth(2).map(str::to_lowercase) else {
                continue;
            };
            let source = source_of(&path).unwrap_or_default();
            let (page, put) = source.split_once(' ').unwrap_or_default();
            let is_ours = put == place(&path, folder) && is_uncorrected(&path);
            earlier.entry(page_stem).or_default().push(Earlier {
                page: u32::from_str_radix(page, 16).ok(),
                is_ours,
                path,
            });
        }
        Ok(Self {
            folder,
            earlier,
            stems: HashSet::new(),
            stale: HashSet::new(),
            sorted: HashMap::new(),
        })
    }

    /// The folder for each of some classes: the one that it has already, or a name that no other has in any case.
    pub(crate) fn folders<'c>(
        &self,
        classes: impl Iterator<Item = &'c str>,
    ) -> Result<HashMap<&'c str, String>, Error> {
        let existing =
            self.folder.is_dir().then(|| entries(self.folder)).transpose()?.unwrap_or_default();
        let existing = Vec::from_iter(
            existing
                .iter()
                .filter(|entry| entry.is_dir())
                .filter_map(|folder| folder.file_name().map(composed)),
        );
        let (classes, mut cases) =
            (HashSet::<&str>::from_iter(classes), HashMap::<_, HashSet<_>>::new());
        for class in classes
            .iter()
            .map(|&class| class.to_owned())
            .chain(existing.iter().map(|folder| spelt_out(folder)))
        {
            cases.entry(class.to_lowercase()).or_default().insert(class);
        }
        let folder = |class: &'c str| {
            let own = existing.iter().find(|folder| spelt_out(folder) == class).cloned();
            let is_taken =
                existing.iter().any(|folder| folder.to_lowercase() == class.to_lowercase());
            let has_twin = cases[&class.to_lowercase()].len() > 1;
            (
                class,
                own.unwrap_or_else(|| {
                    folder_name(class, has_twin && (is_taken || class != class.to_lowercase()))
                }),
            )
        };
        Ok(classes.into_iter().map(folder).collect())
    }

    /// The stem for the cuts of the page with this checksum: `own`, or `own(2)` if another page has that.
    pub(crate) fn claim(&mut self, own: &str, page: u32) -> String {
        let mut names =
            (1..).map(|copy| if copy == 1 { own.to_owned() } else { format!("{own}({copy})") });
        let is_free = |name: &String| {
            let name = name.to_lowercase();
            let is_its = |cuts: &Vec<Earlier>| cuts.iter().any(|cut| cut.page == Some(page));
            self.earlier.get(&name).is_none_or(is_its) && self.stems.insert(name)
        };
        let name = names.find(is_free).unwrap_or_default();
        for Earlier { path, is_ours, .. } in
            self.earlier.remove(&name.to_lowercase()).into_iter().flatten()
        {
            match is_ours {
                true => _ = self.stale.insert(path),
                false => _ = self.sorted.insert(stem(&path), path),
            }
        }
        name
    }

    /// Writes a cut, unless a user has sorted or changed it. Gives the file that holds it.
    pub(crate) fn write(
        &mut self,
        class: &str,
        name: &str,
        page: u32,
        image: &GrayImage,
    ) -> Result<(PathBuf, Option<Warning>), Error> {
        if let Some(file) = self.sorted.remove(name) {
            return Ok((file.clone(), Some(ebl_files::Warning::Kept(file).into())));
        }
        let folder = self.folder.join(class);
        fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
        let file = folder.join(format!("{name}.png"));
        let source = format!("{page:08x} {}", place(&file, self.folder));
        let warning =
            write_marked(&file, &with_source(&png_of(&file, &image.clone().into())?, &source))?;
        self.stale.retain(|stale| {
            stale.file_name() != file.file_name()
                || stale.canonicalize().ok() != file.canonicalize().ok()
        });
        Ok((file, warning.map(Warning::Files)))
    }

    /// Removes the earlier cuts of these pages that were not written again, and any class that they leave empty.
    pub(crate) fn remove_stale(self) -> Result<(), Error> {
        for file in self.stale {
            fs::remove_file(&file).map_err(Error::io(&file))?;
            // It fails unless the folder is empty.
            let _ = file.parent().filter(|class| *class != self.folder).map(fs::remove_dir);
        }
        Ok(())
    }
}
