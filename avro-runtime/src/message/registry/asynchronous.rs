//! The client, for tokio.

use super::{EncoderOptions, Level, Registration, Registry, Subject, Verdict, Version};
use crate::message::{Encoder, SchemaId, SchemaSource, blocking};
use crate::record::{RecordWriter, TypedWriter};
use crate::{Avro, Result, Schema};

/// A [`Registry`] whose calls can be awaited. Each runs on one of tokio's blocking threads, and to
/// its end even if the future is dropped.
#[derive(Clone, Debug)]
pub struct AsyncRegistry(Registry);

impl Registry {
    /// Returns the same client, with its connections and its cache, for async code.
    pub fn to_async(&self) -> AsyncRegistry {
        AsyncRegistry(self.clone())
    }
}

impl AsyncRegistry {
    /// Does what [`SchemaSource::schema`] does. A known id never leaves the task.
    pub async fn schema(&self, id: SchemaId) -> Result<Option<Schema>> {
        if let Some(known) = self.0.cached(id) {
            return known.map(Some);
        }
        self.run(move |registry| registry.schema(id)).await
    }

    /// Does what [`Registry::encoder`] does.
    pub async fn encoder<T: Avro + ?Sized>(&self, subject: Subject) -> Result<Encoder<T>> {
        self.encoder_with_options(subject, EncoderOptions::new()).await
    }

    /// Does what [`Registry::encoder_with_options`] does.
    pub async fn encoder_with_options<T: Avro + ?Sized>(
        &self,
        subject: Subject,
        options: EncoderOptions,
    ) -> Result<Encoder<T>> {
        let schema = T::try_schema()?;
        let layout = self.run(move |registry| subject.layout(registry, schema, options)).await?;
        Ok(Encoder::with_layout(TypedWriter::NEW, layout))
    }

    /// Does what [`Registry::encoder_with_writer`] does.
    pub async fn encoder_with_writer<T: ?Sized, P: RecordWriter<T>>(
        &self,
        subject: Subject,
        options: EncoderOptions,
        writer: P,
    ) -> Result<Encoder<T, P>> {
        let schema = writer.schema().clone();
        let layout = self.run(move |registry| subject.layout(registry, &schema, options)).await?;
        Ok(Encoder::with_layout(writer, layout))
    }

    /// Does what [`Registry::for_subject`] does.
    #[must_use]
    pub fn for_subject(&self, subject: &str) -> Self {
        Self(self.0.for_subject(subject))
    }

    /// Does what [`Registry::register`] does.
    pub async fn register(&self, subject: &str, schema: &Schema) -> Result<Registration> {
        let (subject, schema) = (subject.to_owned(), schema.clone());
        self.run(move |registry| registry.register(&subject, &schema)).await
    }

    /// Does what [`Registry::lookup`] does.
    pub async fn lookup(&self, subject: &str, schema: &Schema) -> Result<Option<Registration>> {
        let (subject, schema) = (subject.to_owned(), schema.clone());
        self.run(move |registry| registry.lookup(&subject, &schema)).await
    }

    /// Does what [`Registry::versions`] does.
    pub async fn versions(&self, subject: &str) -> Result<Vec<u32>> {
        let subject = subject.to_owned();
        self.run(move |registry| registry.versions(&subject)).await
    }

    /// Does what [`Registry::version`] does.
    pub async fn version(&self, subject: &str, number: u32) -> Result<Version> {
        let subject = subject.to_owned();
        self.run(move |registry| registry.version(&subject, number)).await
    }

    /// Does what [`Registry::latest`] does.
    pub async fn latest(&self, subject: &str) -> Result<Version> {
        let subject = subject.to_owned();
        self.run(move |registry| registry.latest(&subject)).await
    }

    /// Does what [`Registry::check_compatibility`] does.
    pub async fn check_compatibility(&self, subject: &str, schema: &Schema) -> Result<Verdict> {
        let (subject, schema) = (subject.to_owned(), schema.clone());
        self.run(move |registry| registry.check_compatibility(&subject, &schema)).await
    }

    /// Does what [`Registry::check_registration`] does.
    pub async fn check_registration(&self, subject: &str, schema: &Schema) -> Result<Verdict> {
        let (subject, schema) = (subject.to_owned(), schema.clone());
        self.run(move |registry| registry.check_registration(&subject, &schema)).await
    }

    /// Does what [`Registry::register_with_references`] does.
    pub async fn register_with_references(
        &self,
        subject: &str,
        schema: &Schema,
    ) -> Result<Registration> {
        let (subject, schema) = (subject.to_owned(), schema.clone());
        self.run(move |registry| registry.register_with_references(&subject, &schema)).await
    }

    /// Does what [`Registry::lookup_with_references`] does.
    pub async fn lookup_with_references(
        &self,
        subject: &str,
        schema: &Schema,
    ) -> Result<Option<Registration>> {
        let (subject, schema) = (subject.to_owned(), schema.clone());
        self.run(move |registry| registry.lookup_with_references(&subject, &schema)).await
    }

    /// Does what [`Registry::level`] does.
    pub async fn level(&self, subject: &str) -> Result<Level> {
        let subject = subject.to_owned();
        self.run(move |registry| registry.level(&subject)).await
    }

    async fn run<T: Send + 'static>(
        &self,
        call: impl FnOnce(&Registry) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let registry = self.0.clone();
        blocking::run(move || call(&registry)).await
    }
}

/// So that a [`Decoder`](crate::message::Decoder) takes either kind of client.
impl SchemaSource for AsyncRegistry {
    fn schema(&self, id: SchemaId) -> Result<Option<Schema>> {
        self.0.schema(id)
    }
}
