using UnityEngine;

namespace Backlot.Unity
{
    /// <summary>Owns a link, and updates it and its characters once a frame, after other scripts have set inputs.</summary>
    [DefaultExecutionOrder(1000)]
    public sealed class BacklotLink : MonoBehaviour
    {
        [Tooltip("A release from `backlot bundle`, renamed to end in .bytes.")]
        public TextAsset bundle;
        [Tooltip("The project on the server. Leave it empty to run on the bundle alone.")]
        public string project = "";
        [Tooltip("Default: main, or the one that a game's token has.")]
        public string branch = "";
        [Tooltip("Default: BACKLOT_URL, else http://127.0.0.1:7480.")]
        public string url = "";
        [Tooltip("Default: BACKLOT_TOKEN. One that is set here ships with the game.")]
        public string token = "";
        [Tooltip("Without this, only the editor and development builds connect.")]
        public bool connectsInRelease;
        [Tooltip("The address of a folder from `backlot publish`. A build that doesn't connect follows it.")]
        public string published = "";
        [Tooltip("The channel to follow there.")]
        public string publishedChannel = "live";

        /// <summary>Null while this component is disabled.</summary>
        public Link Link { get; private set; }

        /// <summary>Counts the edits, so that a character whose graph was missing knows when to try again.</summary>
        internal int Edits { get; private set; }

        internal bool HasFiles => Link != null && (bundle != null || Edits > 0);

        void OnEnable()
        {
            bool connects = !string.IsNullOrEmpty(project) && (connectsInRelease || Debug.isDebugBuild);
            bool follows = !connects && !string.IsNullOrEmpty(published);
            Link = new Link(new LinkOptions
            {
                Project = connects || follows ? project : null,
                Published = follows ? published : null,
                Channel = follows ? publishedChannel : null,
                Branch = branch,
                Url = url,
                Token = token,
                Name = Application.productName,
                Bundle = bundle != null ? bundle.bytes : null,
                Cache = connects || follows ? System.IO.Path.Combine(Application.persistentDataPath, "backlot") : null,
            });
            Edits = 0;
            Link.Edited += () => Edits++;
            Link.Logged += message => Debug.Log(message, this);
        }

        void Update() => Link?.Update(Time.deltaTime);

        void OnDisable()
        {
            Link?.Dispose();
            Link = null;
        }
    }
}
