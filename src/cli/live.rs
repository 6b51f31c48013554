//! The two ways into a cluster: as its administrator, and with nothing but the token. A failure becomes a finding.

use super::credential;
use super::flags::Common;
use crate::cluster::bindings::{self, Binding};
use crate::cluster::settings::Candidate;
use crate::cluster::{self, Answer, Cluster, Trouble};
use crate::diagnose::live::trouble;
use crate::fetch::Network;
use crate::finding::{Finding, Id};
use crate::kubeconfig::{Context, Credentials};
use crate::source::read::BadInput;

pub struct Admin<'a> {
    context: String,
    /// `None` once it has proved unreachable, so that the time-out is waited for only once.
    cluster: Option<Cluster<'a>>,
    /// The token was sent to another server, so this one may hold its settings but gets no say on it.
    is_elsewhere: bool,
}

impl<'a> Admin<'a> {
    pub fn connect(
        common: &Common,
        network: &'a Network,
        remarks: &mut Vec<Finding>,
    ) -> Result<Option<Self>, BadInput> {
        let Some(name) = &common.admin_context else { return Ok(None) };
        let context = credential::context(common, Some(name), "for --admin-context; pass --kubeconfig FILE")?;
        let connected = context
            .credentials(true)
            .map_err(Trouble::Credentials)
            .and_then(|it| Cluster::connect(network, &context, it));
        let cluster = connected.and_then(|mut cluster| cluster.reach().map(|()| cluster));
        let cluster = cluster.map_err(|why| remarks.push(trouble("read the cluster", name, &why))).ok();
        Ok(Some(Self { context: context.name, cluster, is_elsewhere: false }))
    }

    pub fn minor_version(&self) -> Option<u32> {
        self.cluster.as_ref()?.minor
    }

    pub fn settings(&mut self, remarks: &mut Vec<Finding>) -> Vec<Candidate> {
        let found = self.cluster.as_mut().map(cluster::settings::find).unwrap_or_default();
        // Most clusters lack some of the places looked in, so a refusal matters only if nothing was found.
        if let Some((_, why)) = found.troubles.first().filter(|_| found.candidates.is_empty()) {
            let places = found.troubles.iter().map(|(what, _)| *what).collect::<Vec<_>>().join(" or ");
            remarks.push(trouble(&format!("read {places}"), &self.context, why));
        }
        found.candidates
    }

    /// Says whether both kinds were read.
    pub fn bindings(&mut self, found: &mut Vec<Binding>, remarks: &mut Vec<Finding>) -> bool {
        let Some(cluster) = self.cluster.as_mut().filter(|_| !self.is_elsewhere) else { return false };
        let read = |resource| Some((resource, bindings::from_cluster(cluster, resource, found).err()?));
        let troubles: Vec<_> = ["clusterrolebindings", "rolebindings"].into_iter().filter_map(read).collect();
        let resources = troubles.iter().map(|(resource, _)| *resource).collect::<Vec<_>>().join(" or ");
        remarks.extend(troubles.first().map(|(_, why)| trouble(&format!("list {resources}"), &self.context, why)));
        troubles.is_empty()
    }

    fn compare_with(&mut self, server: &str, remarks: &mut Vec<Finding>) {
        self.is_elsewhere = self.cluster.as_ref().is_some_and(|cluster| cluster.server != server);
        if self.is_elsewhere {
            let message =
                "the admin context is for another server, so it gets no token to review, and its bindings are not read";
            remarks
                .push(Finding::note(Id::ClusterUnavailable, message).fix("name an admin context of the same cluster"));
        }
    }

    fn reason_for(&mut self, token: &str, remarks: &mut Vec<Finding>) -> Option<String> {
        let cluster = self.cluster.as_mut().filter(|_| !self.is_elsewhere)?;
        cluster
            .reason_for(token)
            .map_err(|why| remarks.push(trouble("create a TokenReview", &self.context, &why)))
            .ok()?
    }
}

pub struct Probe {
    pub context: String,
    pub minor: Option<u32>,
    pub answer: Answer,
    pub reason: Option<String>,
}

/// Sends the token, and none of the context's own credentials.
pub fn probe(
    network: &Network,
    context: Context,
    token: &str,
    admin: Option<&mut Admin>,
    remarks: &mut Vec<Finding>,
) -> Option<Probe> {
    let connect = |token: Option<&str>| {
        Cluster::connect(network, &context, Credentials { token: token.map(str::to_owned), ..Credentials::default() })
    };
    let asked = connect(Some(token)).and_then(|mut cluster| Ok((cluster.who_am_i()?, cluster)));
    let (answer, mut cluster) =
        asked.map_err(|why| remarks.push(trouble("ask the cluster", &context.name, &why))).ok()?;
    let reason = admin.and_then(|admin| {
        admin.compare_with(&cluster.server, remarks);
        (answer == Answer::Rejected).then(|| admin.reason_for(token, remarks))?
    });
    // A rejected token gets no version either; most clusters tell anyone who sends none.
    if answer == Answer::Rejected {
        cluster = connect(None).ok()?;
    }
    let minor = cluster.reach().ok().and(cluster.minor);
    Some(Probe { context: context.name.clone(), minor, answer, reason })
}
