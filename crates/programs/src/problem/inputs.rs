//! Decides what a legal input of a user's problem is, and where new ones come from.

use std::mem::take;
use std::sync::Arc;

use anyhow::{Result, ensure};
use sharkfuzz_engine::input::Inputs;
use sharkfuzz_engine::input::described::Described;

use super::fixed::FixedCases;
use super::options::HelperOptions;
use super::package::{self, Package};
use super::parts::{Invocation, ProblemParts};
use super::plain_format::PlainFormat;
use super::user::Purpose;
use crate::helpers::generator::{GeneratorCall, GeneratorPrograms};
use crate::helpers::helper::{HelperRole, HelperSet};
use crate::helpers::validator::Validators;
use crate::plain::edit::EditedInputs;

pub(super) struct UserInputs {
    pub(super) inputs: Inputs,
    pub(super) fixed: Arc<FixedCases>,
    /// The generator of `inputs` again, if it edits other inputs.
    pub(super) edited: Option<Arc<EditedInputs>>,
    /// Whether new inputs come from anything but a description.
    pub(super) has_generator: bool,
    pub(super) remarks: Vec<String>,
}

impl UserInputs {
    /// Without `can_judge_new`, nothing could answer an input that the problem does not bring itself.
    pub(super) fn new(
        parts: &mut ProblemParts,
        package: Option<&Arc<Package>>,
        given: &HelperOptions,
        purpose: Purpose,
        can_judge_new: bool,
        helpers: &mut HelperSet,
    ) -> Result<Self> {
        let validators = validators(parts, helpers)?;
        let plain = PlainFormat {
            trims: (parts.is_testcase_ac && validators.is_some()).into(),
            validator: validators.clone(),
        };
        let mut generators = &parts.generators[..];
        let fixed = Arc::new(FixedCases::new(
            take(&mut parts.fixed),
            package.cloned(),
            helpers,
        ));
        let (mut description, mut remarks) = (parts.description.take(), Vec::new());
        let makes_new =
            purpose == Purpose::Generate || (purpose == Purpose::Judge && can_judge_new);
        if let Some(package) = package.filter(|_| given.generator.is_none()) {
            if makes_new && package.statement.is_some() {
                let tests = fixed.get(&plain)?;
                description =
                    package::statement::description(package, &tests, validators.as_ref())?;
            }
            if description.is_some() {
                fixed.forget();
            }
            // A package's generators were written for a few seeds, so only a validator can vouch for others.
            if description.is_some() || !makes_new || validators.is_none() {
                generators = &[];
            }
            if makes_new && description.is_none() && validators.is_none() {
                let remark = "the package has no validator, and its statement was not understood in full, so no new input is known to be legal";
                remarks.push(remark.to_owned());
            }
        }

        let is_drawn = description.is_some() && generators.is_empty();
        ensure!(
            given.caps.is_empty() || is_drawn,
            "--max caps the fields of a problem file, but these cases come from a generator; try --profile tiny"
        );
        let mut inputs = match description {
            Some(description) => {
                let caps = description.caps(&given.caps)?;
                let validator = validators.clone().map(|it| it as _);
                Inputs::from(Described::new(description, caps, validator))
            }
            None => plain.into(),
        };
        let (format, has_programs) = (Arc::clone(&inputs.format), !generators.is_empty());
        if has_programs {
            let call = |it: &Invocation| GeneratorCall::new(helpers, &it.path, &it.args);
            let printed = GeneratorPrograms::new(
                generators.iter().map(call).collect(),
                Arc::clone(&format),
                validators.clone(),
            );
            inputs.generator = Some(Arc::new(printed));
        }
        let has_starts = has_programs || (makes_new && !fixed.is_empty());
        let edited = validators
            .filter(|_| has_starts && !is_drawn)
            .map(|validators| {
                let (fixed, reader) = (Arc::clone(&fixed), Arc::clone(&format));
                let starts = Box::new(move || fixed.get(&*reader));
                let may_fail = package.is_some() && given.generator.is_none();
                Arc::new(EditedInputs::new(
                    inputs.generator.take(),
                    may_fail,
                    format,
                    validators,
                    starts,
                ))
            });
        if let Some(edited) = &edited {
            inputs.generator = Some(Arc::clone(edited) as _);
        }
        Ok(Self {
            has_generator: has_programs || edited.is_some(),
            inputs,
            fixed,
            edited,
            remarks,
        })
    }
}

fn validators(
    parts: &mut ProblemParts,
    helpers: &mut HelperSet,
) -> Result<Option<Arc<Validators>>> {
    let Some(first) = parts.validators.first() else {
        return Ok(None);
    };
    let paths = parts.validators.iter().map(|it| &*it.path);
    let validators = Validators::new(
        paths,
        take(&mut parts.validator_arguments),
        |path, arguments| {
            let helper = helpers.get(HelperRole::Validator, path, arguments);
            first.contract.inspect(|&it| _ = helper.contract.set(it));
            helper
        },
    );
    Ok(Some(Arc::new(validators?)))
}
